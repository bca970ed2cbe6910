package tree_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type Board struct {
	Pinned *Task            `wip:"child"`    // /board/pinned
	Open   map[string]*Task `wip:"children"` // /board/KEY
	Done   []*Task          `wip:"child"`    // /board/done/ID
}

type Task struct {
	ID      int
	blocker *Task
}

type BlockArgs struct{ By wip.Path }

func (t *Task) Block(ctx context.Context, args BlockArgs) error {
	blocker, err := tree.Resolve[*Task](ctx, args.By)
	if err != nil {
		return err // invalid_arguments
	}
	t.blocker = blocker
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func printTree(path wip.Path, seen wip.Observation) {
	fmt.Println(path, seen.Object.Interfaces)
	for _, child := range seen.Children {
		printTree(path.Child(child.Object.Name), child)
	}
}

// Tagged fields hold children, and a rule for their type names their Interfaces.
func Example() {
	board := &Board{Pinned: &Task{ID: 1}, Open: map[string]*Task{"paint": {ID: 2}}, Done: []*Task{{ID: 3}}}

	host := wiphost.New()
	task := host.Register("/board", "task", (*Task)(nil))
	host.Mount("/board", board, tree.For[*Task](task), tree.Description("This week's work."))

	printTree("/board", must(must(host.As(nil)).Observe(context.Background(), "/board", 2)))
	// Output:
	// /board []
	// /board/pinned [{/board task}]
	// /board/done []
	// /board/done/3 [{/board task}]
	// /board/paint [{/board task}]
}

func ExampleResolve() {
	ctx, host := context.Background(), wiphost.New()
	board := &Board{Open: map[string]*Task{"paint": {ID: 1}, "sand": {ID: 2}}}
	host.Mount("/board", board, tree.For[*Task](host.Register("/board", "task", (*Task)(nil))))

	paint := must(client.New(must(host.As(nil))).Observe(ctx, "/board/paint", 0))
	fmt.Println(paint.Call(ctx, "block", BlockArgs{By: "/board/sand"}, nil), board.Open["paint"].blocker.ID)
	fmt.Println(paint.Call(ctx, "block", BlockArgs{By: "/board/varnish"}, nil))
	// Output:
	// <nil> 2
	// invalid_arguments: the entry "/board/varnish" is no Object that this operation can use
}

func ExampleMount() {
	host := wiphost.New()
	task := host.Register("/", "task", (*Task)(nil))
	view := must(host.As(nil))

	mount := host.Mount("/tasks/today", &Task{ID: 1}, task)
	if err := mount.Err(); err != nil {
		log.Fatal(err)
	}
	if err := mount.Replace(&Task{ID: 2}, task); err != nil {
		log.Fatal(err)
	}
	mount.Remove()

	_, err := view.Observe(context.Background(), "/tasks", 0)
	fmt.Println(err)
	// Output: not_found: no Object at "/tasks"
}
