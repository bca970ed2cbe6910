package modeltest

import (
	"cmp"
	"context"
	"database/sql"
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
	tagged    kind = "tagged"    // pointers in a tagged field, and data that is all compared
	opaque    kind = "opaque"    // the same, with its count behind an unexported pointer
	named     kind = "named"     // WIPChild, WIPIdentity and WIPVersion
	anonymous kind = "anonymous" // the same without an identity
	free      kind = "free"      // named without a version, as NoGuard needs
	bare      kind = "bare"      // the same without an identity
	row       kind = "row"       // named, with its count in a database
	record    kind = "record"    // the same without a version
)

var kinds = []kind{tagged, opaque, named, anonymous, row, record, free, bare}

func (k kind) identifies() bool { return k != anonymous && k != bare }
func (k kind) versioned() bool  { return k == named || k == anonymous || k == row }
func (k kind) inDatabase() bool { return k == row || k == record }

// partlyCompared reports whether the Host cannot see the count, and has to go by
// the writes that could have changed it.
func (k kind) partlyCompared() bool { return k == opaque || k == record }

// A thing is the application's value. Two with equal counts and labels differ
// only in their identity, unless they have none.
type thing struct {
	world *world         `wip:"-"`
	self  value          `wip:"-"` // what the Host is given
	kids  map[string]any `wip:"-"`
	kind  kind
	level int // below its mount; things keep to one, so there is no cycle
	count int
	label string
	runs  int `wip:"volatile"` // every method changes it, and no validator may show that
}

type taggedThing struct {
	thing
	Kids map[string]any `wip:"children"`
}

type opaqueThing struct {
	taggedThing
	hidden *int
}

type foundThing struct{ thing }

type recordThing struct {
	foundThing
	db *sql.DB
}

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

// counter returns where the count is, unless that is in the database.
func (t *thing) counter() *int {
	if o, ok := t.self.(*opaqueThing); ok {
		return o.hidden
	}
	return &t.count
}

func (t *thing) load(ctx context.Context) (count int, err error) {
	if !t.kind.inDatabase() {
		return *t.counter(), nil
	}
	err = t.world.querier(ctx).QueryRowContext(ctx, `SELECT count(*) FROM bumps WHERE thing = ?`, t.serial()).Scan(&count)
	return count, err
}

func (t *thing) bump(ctx context.Context) error {
	if !t.kind.inDatabase() {
		*t.counter()++
		return nil
	}
	_, err := t.world.querier(ctx).ExecContext(ctx, `INSERT INTO bumps VALUES (?)`, t.serial())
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
	Nudge(context.Context, arguments) (receipt, error)
	Cheat(context.Context, arguments) (receipt, error)
	Mix(context.Context, arguments) (receipt, error)
	List(context.Context, arguments) (listing, error)
	Show(context.Context, arguments) (card, error)
}

type moreOperations interface {
	operations
	Swap(context.Context, arguments) (receipt, error)
}

var operationNames = []string{
	"add", "read", "rename", "leave", "yield", "poke", "swap", "decline", "refuse", "fail", "panic", "garble", "read_badly",
	"nudge", "cheat", "mix", "list", "show",
}

var readOnlyNames = []string{"read", "read_badly", "list", "show"}

type arguments struct{ N int }

type receipt struct{ At wip.Path }

// A card stands for a thing in a result, and is hidden with it.
type card struct {
	Serial int
	of     *thing
}

func (c card) core() *thing { return c.of }

// A listing has a thing's children in each place that one can be left out of.
type listing struct {
	All    []card
	ByName map[string]card
	X      *card
}

var errDeclined, errBroken = errors.New("declined"), errors.New("broken")

// ran notes that a method was entered.
func (t *thing) ran(ctx context.Context) receipt {
	t.runs++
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
	t.relabel()
	return t.ran(ctx), nil
}

func (t *thing) relabel() { t.label = map[string]string{"": "renamed"}[t.label] }

// Cheat changes its Object and then refuses. Under a Guard with which the Host can
// neither notice that nor undo it, it only refuses.
func (t *thing) Cheat(ctx context.Context, _ arguments) (receipt, error) {
	var err error
	switch exclusive := t.world.mountOf(tree.Path(ctx)).exclusive(); {
	case exclusive && t.kind == opaque:
		t.relabel() // the part of its data that is compared
	case exclusive, t.kind.inDatabase():
		err = t.bump(ctx)
	}
	return t.ran(ctx), errors.Join(err, wip.ResourceLimitExceeded("it is full"))
}

// Mix joins an error to a refusal, which is then none.
func (t *thing) Mix(ctx context.Context, _ arguments) (receipt, error) {
	return t.ran(ctx), errors.Join(wip.ResourceLimitExceeded("it is full"), errBroken)
}

// Nudge resolves the Object y beside its own, and changes that.
func (t *thing) Nudge(ctx context.Context, _ arguments) (receipt, error) {
	at := t.ran(ctx)
	other, err := tree.Resolve[value](ctx, at.At.Parent().Child("y"))
	if err != nil {
		return at, err
	}
	return at, other.core().bump(ctx)
}

func (t *thing) List(ctx context.Context, _ arguments) (listing, error) {
	t.ran(ctx)
	l := listing{ByName: map[string]card{}}
	for _, name := range slices.Sorted(maps.Keys(t.kids)) {
		c := card{t.kid(name).serial(), t.kid(name)}
		l.All, l.ByName[name] = append(l.All, c), c
		if name == "x" {
			l.X = &c
		}
	}
	return l, nil
}

// Show returns a card that cannot be left out.
func (t *thing) Show(ctx context.Context, _ arguments) (card, error) {
	t.ran(ctx)
	return card{t.shown().serial(), t.shown()}, nil
}

func (t *thing) shown() *thing { return cmp.Or(t.kid("x"), t) }

// Leave removes its own Object.
func (t *thing) Leave(ctx context.Context, _ arguments) (receipt, error) {
	t.world.put(tree.Path(ctx), nil)
	return t.ran(ctx), nil
}

// Yield puts its like in its own Object's place.
func (t *thing) Yield(ctx context.Context, _ arguments) (receipt, error) {
	like := t.world.newThing(t.kind, t.level)
	*like.counter(), like.label = *t.counter(), t.label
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
