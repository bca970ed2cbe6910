package modeltest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// A kind is a way for values to give their children, identity and state. A
// mount holds one kind.
type kind string

const (
	tagged    kind = "tagged"    // pointers in a tagged field, and plain data
	named     kind = "named"     // WIPChild, WIPIdentity and WIPVersion
	anonymous kind = "anonymous" // the same without an identity
	free      kind = "free"      // named without a version, as NoGuard needs
	bare      kind = "bare"      // the same without an identity
	row       kind = "row"       // named, with its count in a database
)

func (k kind) identifies() bool { return k != anonymous && k != bare }

// A thing is the application's value. Two with equal counts and labels differ
// only in their identity, unless they have none.
type thing struct {
	world *world
	self  any // what the Host is given
	kind  kind
	level int // below its mount; things keep to one, so there is no cycle
	count int
	label string
	kids  map[string]any
}

type taggedThing struct {
	thing
	Kids map[string]any `wip:"children"`
}

type foundThing struct{ thing }

type versionedThing struct{ foundThing }

type value interface{ core() *thing }

func (t *thing) core() *thing { return t }

func (t *thing) serial() int { return slices.Index(t.world.things, t) }

func (t *thing) kid(name string) *thing {
	if kid, ok := t.kids[name].(value); ok {
		return kid.core()
	}
	return nil
}

func (t *thing) description() string {
	if !t.kind.identifies() { // all that a client can tell it by, if it has no validator
		return fmt.Sprint("no. ", t.serial(), t.label)
	}
	return t.label
}

func (t *thing) WIPDescription(context.Context) (string, error) { return t.description(), nil }

func (t *foundThing) WIPChild(_ context.Context, name string) (any, error) { return t.kids[name], nil }

func (t *foundThing) WIPChildren(context.Context) (children []tree.Child, _ error) {
	for _, name := range slices.Sorted(maps.Keys(t.kids)) {
		children = append(children, tree.Child{Name: name, Value: t.kids[name]})
	}
	return children, nil
}

func (t *foundThing) WIPIdentity(context.Context) (string, error) {
	if !t.kind.identifies() {
		return "", nil
	}
	return fmt.Sprint(t.serial()), nil
}

func (t *versionedThing) WIPVersion(ctx context.Context) (string, error) {
	count, err := t.load(ctx)
	return fmt.Sprint(count), err
}

func (t *thing) load(ctx context.Context) (count int, err error) {
	if t.kind != row {
		return t.count, nil
	}
	query := t.world.db.QueryRowContext
	if tx := tree.Tx(ctx); tx != nil {
		query = tx.QueryRowContext
	}
	err = query(ctx, `SELECT count(*) FROM bumps WHERE thing = ?`, t.serial()).Scan(&count)
	return count, err
}

func (t *thing) bump(ctx context.Context) error {
	if t.kind != row {
		t.count++
		return nil
	}
	exec := t.world.db.ExecContext
	if tx := tree.Tx(ctx); tx != nil {
		exec = tx.ExecContext
	}
	_, err := exec(ctx, `INSERT INTO bumps VALUES (?)`, t.serial())
	return err
}

// Every Interface has one of two versions: operations, or moreOperations.
type operations interface {
	Read(context.Context, arguments) (receipt, error)
	ReadBadly(context.Context, arguments) (receipt, error)
	Add(context.Context, arguments) (receipt, error)
	Decline(context.Context, arguments) (receipt, error)
	Refuse(context.Context, arguments) (receipt, error)
	Fail(context.Context, arguments) (receipt, error)
	Panic(context.Context, arguments) (receipt, error)
	Garble(context.Context, arguments) (receipt, error)
	Rename(context.Context, arguments) (receipt, error)
	Leave(context.Context, arguments) (receipt, error)
	Yield(context.Context, arguments) (receipt, error)
	Poke(context.Context, arguments) (receipt, error)
}

type moreOperations interface {
	operations
	Swap(context.Context, arguments) (receipt, error)
}

var operationNames = []string{
	"add", "read", "rename", "leave", "yield", "poke", "swap", "decline", "refuse", "fail", "panic", "garble", "read_badly",
}

type arguments struct{ N int }

type receipt struct{ At wip.Path }

var errDeclined, errBroken = errors.New("declined"), errors.New("broken")

// ran notes that a method was entered.
func (t *thing) ran(ctx context.Context) receipt {
	t.world.ran = append(t.world.ran, t)
	return receipt{tree.Path(ctx)}
}

func (t *thing) Read(ctx context.Context, _ arguments) (receipt, error) { return t.ran(ctx), nil }

func (t *thing) ReadBadly(ctx context.Context, _ arguments) (receipt, error) {
	return t.ran(ctx), errBroken
}

func (t *thing) Add(ctx context.Context, _ arguments) (receipt, error) {
	return t.ran(ctx), t.bump(ctx)
}

func (t *thing) Decline(ctx context.Context, _ arguments) (receipt, error) {
	return t.ran(ctx), errDeclined
}

func (t *thing) Refuse(ctx context.Context, _ arguments) (receipt, error) {
	return t.ran(ctx), wip.ResourceLimitExceeded("it is full")
}

func (t *thing) Fail(ctx context.Context, _ arguments) (receipt, error) {
	return t.ran(ctx), errors.Join(t.bump(ctx), errBroken)
}

func (t *thing) Panic(ctx context.Context, a arguments) (receipt, error) {
	_, err := t.Fail(ctx, a)
	panic(err)
}

// Garble returns an entry that is no path.
func (t *thing) Garble(ctx context.Context, _ arguments) (receipt, error) {
	t.ran(ctx)
	return receipt{"nowhere"}, t.bump(ctx)
}

func (t *thing) Rename(ctx context.Context, _ arguments) (receipt, error) {
	t.label = map[string]string{"": "renamed"}[t.label]
	return t.ran(ctx), nil
}

// Leave removes its own Object.
func (t *thing) Leave(ctx context.Context, _ arguments) (receipt, error) {
	t.world.put(tree.Path(ctx), nil)
	return t.ran(ctx), nil
}

// Yield puts its like in its own Object's place.
func (t *thing) Yield(ctx context.Context, _ arguments) (receipt, error) {
	like := t.world.newThing(t.kind, t.level)
	like.count, like.label = t.count, t.label
	t.world.put(tree.Path(ctx), like)
	return t.ran(ctx), nil
}

// Poke changes a child behind the Host's back.
func (t *thing) Poke(ctx context.Context, _ arguments) (receipt, error) {
	if kid := t.kid("x"); kid != nil {
		return t.ran(ctx), kid.bump(ctx)
	}
	return t.ran(ctx), nil
}

// Swap makes two children change places.
func (t *thing) Swap(ctx context.Context, _ arguments) (receipt, error) {
	x, y := t.kid("x"), t.kid("y")
	t.adopt("x", y)
	t.adopt("y", x)
	return t.ran(ctx), nil
}

func (t *thing) adopt(name string, kid *thing) {
	if delete(t.kids, name); kid != nil {
		t.kids[name] = kid.self
	}
}
