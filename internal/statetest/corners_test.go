package statetest

import (
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// These are the cases that the random ones do not reach.

// A note's data cannot be compared. Its description and its Write do what a test says.
type note struct {
	words    map[string]bool
	describe func(context.Context) error
	write    func(context.Context) error
	Notes    map[string]*note `wip:"children"`
}

func (*note) Read() {}

func (n *note) Write(ctx context.Context) error {
	if n.write == nil {
		return nil
	}
	return n.write(ctx)
}

func (n *note) WIPDescription(ctx context.Context) (string, error) {
	if n.describe == nil {
		return "", nil
	}
	return "", n.describe(ctx)
}

func resolving(entry wip.Path) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := tree.Resolve[*note](ctx, entry)
		return err
	}
}

type corner struct {
	*wiphost.Host
	t       *testing.T
	members tree.Option
}

func newCorner(t *testing.T) corner {
	host := wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)))
	return corner{host, t, tree.For[operations](host.Register("/", "member", (*operations)(nil), registry.ReadOnly("Read")))}
}

func (c corner) local() wip.Host {
	local, err := c.As(nil)
	require.NoError(c.t, err)
	return local
}

func (c corner) validator(path wip.Path) wip.Optional {
	seen, err := c.local().Observe(c.t.Context(), path, 0)
	require.NoError(c.t, err)
	return seen.Object.Validator
}

func (c corner) write(path wip.Path, validator wip.Optional) (wip.Result, error) {
	return c.local().CallOperation(c.t.Context(), wip.Call{
		Path: path, Validator: validator, Interface: wip.Reference{Scope: "/", Name: "member"}, Operation: "write", Arguments: []byte(`{}`),
	})
}

func (c corner) requireRefused(path wip.Path, validator wip.Optional) {
	c.t.Helper()
	_, err := c.write(path, validator)
	require.Equal(c.t, wip.CodeValidatorMismatch, wip.CodeOf(err))
}

// requireWritable writes with an observation's validator, and then with the answer's.
func (c corner) requireWritable(path wip.Path) {
	c.t.Helper()
	result, err := c.write(path, c.validator(path))
	require.NoError(c.t, err)
	require.True(c.t, result.Validator.Present)
	_, err = c.write(path, result.Validator)
	require.NoError(c.t, err)
}

func TestAnOldValidatorDoesNotReturnWithANewGuard(t *testing.T) {
	c, n, lock := newCorner(t), &note{words: map[string]bool{}}, tree.OwnLock()
	mount := c.Mount("/note", n, c.members, lock)
	old := c.validator("/note")
	require.NoError(t, lock.Update(t.Context(), func(context.Context) error { n.words["new"] = true; return nil }))
	require.NoError(t, mount.Replace(n, c.members, tree.OwnLock()))
	c.requireRefused("/note", old)
}

func TestAPolicyThatResolvesAnEntryDoesNotSpoilAWritesValidator(t *testing.T) {
	c, child := newCorner(t), new(note)
	c.Mount("/note", &note{Notes: map[string]*note{"child": child}}, c.members)
	c.Use(middleware.HideObjects(func(ctx context.Context, n *note) bool { return n == child && resolving("/note")(ctx) != nil }))
	c.requireWritable("/note/child")
}

func TestADescriptionThatResolvesAnEntryDoesNotSpoilAWritesValidator(t *testing.T) {
	c := newCorner(t)
	c.Mount("/note", &note{describe: resolving("/note/child"), Notes: map[string]*note{"child": {}}}, c.members)
	c.requireWritable("/note")
}

func TestDescriptionsMayResolveEachOther(t *testing.T) {
	c := newCorner(t)
	c.Mount("/a", &note{describe: resolving("/b")}, c.members)
	c.Mount("/b", &note{describe: resolving("/a")}, c.members)
	c.requireWritable("/a")
}

func TestAWriteCountsOnceForEachOfManyEntriesThatItResolves(t *testing.T) {
	c, notes := newCorner(t), map[string]*note{}
	for name := 'a'; name <= 'z'; name++ {
		notes[string(name)] = new(note)
	}
	notes["writer"] = &note{write: func(ctx context.Context) error {
		for range 2 {
			for name := range notes {
				assert.NoError(t, resolving(wip.Path("/notes").Child(name))(ctx))
			}
		}
		return nil
	}}
	c.Mount("/notes", &note{Notes: notes}, c.members)
	old := map[string]wip.Optional{}
	for name := range notes {
		old[name] = c.validator(wip.Path("/notes").Child(name))
	}
	c.requireWritable("/notes/writer")
	for name, validator := range old {
		c.requireRefused(wip.Path("/notes").Child(name), validator)
	}
}

func TestAStoreThatPanicsAfterTheVisitMayHaveCommitted(t *testing.T) {
	c := newCorner(t)
	c.Mount("/note", new(note), c.members, tree.Transact(func(ctx context.Context, write bool, visit func(context.Context) error) error {
		err := visit(ctx)
		if write && err == nil {
			panic("in a hook that runs after the commit")
		}
		return err
	}))
	old := c.validator("/note")
	_, err := c.write("/note", old)
	assert.Equal(t, wip.CodeOperationOutcomeUnknown, wip.CodeOf(err))
	c.requireRefused("/note", old)
}

// A shortcut gives one value, which has no identity, under every name.
type shortcut struct{ to *peer }

func (s *shortcut) WIPChild(context.Context, string) (any, error) { return s.to, nil }

func TestAnObjectsOwnWriteCountsAtItsOtherPaths(t *testing.T) {
	// The write changes no field, as when it sends a message or changes a file.
	c, script := newCorner(t), func(context.Context) error { return nil }
	c.Mount("/jobs", &shortcut{&peer{base: base{new(member), &script}}}, c.members)
	old := c.validator("/jobs/7")
	c.requireWritable("/jobs/current")
	c.requireRefused("/jobs/7", old)
}
