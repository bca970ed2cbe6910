package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/examples/internal/typedtest/overlay/todoapi"
	"github.com/wipgo/wipgo/wip"
)

func init() { tasks["todo"] = planARelease }

// planARelease makes one todo wait for five others, and then does them all.
func planARelease(ctx context.Context, c *client.Client) {
	list := todoapi.NewTodoListClient(must(c.Observe(ctx, "/todos", 0)))
	release := must(list.Add(ctx, todoapi.AddArgs{Title: "Release", Priority: new(todoapi.PriorityHigh)})).Entry
	writer := func(path wip.Path) todoapi.TodoWriteClient {
		return todoapi.NewTodoWriteClient(must(c.Observe(ctx, path, 0)))
	}
	var steps []wip.Path
	mine := writer(release)
	for i := range 5 {
		steps = append(steps, must(list.Add(ctx, todoapi.AddArgs{Title: fmt.Sprint("Go step ", i)})).Entry)
		check(mine.DependOn(ctx, todoapi.DependOnArgs{Todo: steps[i]}))
	}
	equal(errors.Is(writer(steps[0]).DependOn(ctx, todoapi.DependOnArgs{Todo: release}), todoapi.ErrCycle), true)
	equal(must(complete(ctx, c, release)), steps)

	check(writer(release).Rename(ctx, todoapi.RenameArgs{Title: "Release 2"}))
	equal(wip.CodeOf(mine.Rename(ctx, todoapi.RenameArgs{Title: "Unseen"})), wip.CodeValidatorMismatch)

	var found []wip.Path
	for step, err := range list.QueryItems(ctx, todoapi.QueryArgs{Text: new("Go step"), Limit: new(int64(2))}) {
		found = append(found, must(step, err))
	}
	equal(found, steps)
	for _, path := range append(found, release) {
		equal(must(complete(ctx, c, path)), nil)
	}
	done := must(todoapi.NewTodoReadClient(must(c.Observe(ctx, release, 0))).Get(ctx))
	equal([]any{done.Title, done.Done, done.Priority}, []any{"Release 2", true, todoapi.PriorityHigh})
}

// complete returns the todos that must be done first, if there are any.
func complete(ctx context.Context, c *client.Client, path wip.Path) ([]wip.Path, error) {
	object, err := c.Observe(ctx, path, 0)
	if err != nil {
		return nil, err
	}
	err = todoapi.NewTodoWriteClient(object).Complete(ctx)
	if blocked, ok := errors.AsType[*todoapi.HasOpenDependenciesError](err); ok {
		return blocked.Value.Open, nil
	}
	return nil, err
}
