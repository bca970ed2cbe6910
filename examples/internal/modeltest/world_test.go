package modeltest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A world is a Host, and a record of what its application has told it. The
// model reads only the record and the things.
type world struct {
	t    *rapid.T
	db   *sql.DB
	host *wiphost.Host
	// All the mounts that have one of these Guards share it.
	ownLock, transact *tree.Guard

	things     []*thing
	mounts     map[wip.Path]*mount
	interfaces map[string]*iface // those that have not ended, by name
	secret     map[*thing]bool   // hidden from the guest
	plain      map[*thing]bool   // it does not list "basic" for the guest
	writes     map[*thing]*writes
	updates    []update
	mountings  int
	ran        []*thing // on which a method was entered
}

// writes counts the writes through the Host that may have changed a thing.
type writes struct{ own, resolved, below int }

// An update is one call of Update, on the Host or on the OwnLock.
type update struct {
	guard string
	path  wip.Path // the root, if it named none
}

type mount struct {
	serial     int
	handle     *tree.Mount
	thing      *thing
	guard      string
	interfaces []*iface
}

// exclusive reports whether nothing else changes any thing while a write runs.
func (m *mount) exclusive() bool { return m.guard == "lock" || m.guard == "own" }

type iface struct {
	declaration
	handle *registry.Interface
	more   bool // it has moreOperations
}

type declaration struct {
	scope, name string
	mutable     bool
}

var declarations = []declaration{
	{"/", "basic", false}, {"/a", "local", true}, {"/*/*", "each", true}, {registry.Self, "own", false}, {"/", "staff", false},
}

const owner, guest = "owner", "guest"

func newWorld(t *rapid.T, db *sql.DB) *world {
	_, err := db.ExecContext(t.Context(), `DELETE FROM bumps`)
	require.NoError(t, err)
	w := &world{
		t: t, db: db, mounts: map[wip.Path]*mount{}, interfaces: map[string]*iface{},
		secret: map[*thing]bool{}, plain: map[*thing]bool{}, writes: map[*thing]*writes{},
		host: wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)), wiphost.RequestCaller(callerOf)),
	}
	w.ownLock, w.transact = tree.OwnLock(), tree.Transact(w.inTransaction)
	for _, d := range declarations {
		w.register(d, true)
	}
	guests := middleware.Unless(func(caller string) bool { return caller == owner })
	w.host.Use(
		middleware.HideObjects(func(ctx context.Context, v value) bool { return guests(ctx) && w.secret[v.core()] }),
		middleware.HideInterfaceOn(w.interfaces["basic"].handle, func(ctx context.Context, v value) bool { return guests(ctx) && w.plain[v.core()] }),
		middleware.HideInterface(guests, w.interfaces["staff"].handle),
		middleware.HideOperations(guests, w.interfaces["own"].handle, "rename"),
		middleware.Deny(guests, w.interfaces["basic"].handle, "leave", "yield", "poke"),
		middleware.RequireValidator(w.interfaces["basic"].handle, "add", "leave", "rename"),
	)
	return w
}

type txKey struct{}

// inTransaction is the store of tree.Transact. It reads with no transaction.
func (w *world) inTransaction(ctx context.Context, write bool, visit func(context.Context) error) error {
	if !write {
		return visit(ctx)
	}
	tx, err := w.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := visit(context.WithValue(ctx, txKey{}, tx)); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// querier returns the visit's transaction under either Guard, or else the database.
func (w *world) querier(ctx context.Context) querier {
	if tx, ok := ctx.Value(txKey{}).(*sql.Tx); ok {
		return tx
	}
	if tx := tree.Tx(ctx); tx != nil {
		return tx
	}
	return w.db
}

func (w *world) newThing(k kind, level int) *thing {
	kids := map[string]any{}
	var v value
	switch k {
	case tagged:
		v = &taggedThing{Kids: kids}
	case opaque:
		v = &opaqueThing{taggedThing{Kids: kids}, new(int)}
	case record:
		v = &recordThing{db: w.db}
	case free, bare:
		v = &foundThing{}
	default:
		v = &versionedThing{}
	}
	*v.core() = thing{world: w, self: v, kind: k, level: level, kids: kids}
	w.things, w.writes[v.core()] = append(w.things, v.core()), new(writes)
	return v.core()
}

func (i *iface) registration() (prototype any, options []registry.Option) {
	options = []registry.Option{registry.ReadOnly("Read", "ReadBadly", "List", "Show"), registry.Fails("Decline", "declined", errDeclined)}
	if i.mutable {
		options = append(options, registry.Mutable())
	}
	if i.more {
		return (*moreOperations)(nil), options
	}
	return (*operations)(nil), options
}

func (w *world) register(d declaration, more bool) {
	i := &iface{declaration: d, more: more}
	prototype, options := i.registration()
	i.handle = w.host.Register(d.scope, d.name, prototype, options...)
	require.NoError(w.t, i.handle.Err())
	w.interfaces[d.name] = i
}

// mount mounts m at path, in place of what is there. It only asserts, since a
// method may call it.
func (w *world) mount(path wip.Path, m *mount) {
	options := []tree.Option{}
	for _, i := range m.interfaces {
		options = append(options, tree.For[value](i.handle))
	}
	w.mountings++
	m.serial = w.mountings
	byName := map[string]*tree.Guard{
		"own": w.ownLock, "each": tree.LockPerObject(), "none": tree.NoGuard(), "SQL": tree.SQL(w.db), "transact": w.transact,
	}
	if guard := byName[m.guard]; guard != nil {
		options = append(options, guard)
	}
	if old := w.mounts[path]; old != nil {
		m.handle = old.handle
		assert.NoError(w.t, m.handle.Replace(m.thing.self, options...))
		w.endScope(path, m.interfaces)
	} else {
		m.handle = w.host.Mount(string(path), m.thing.self, options...)
		assert.NoError(w.t, m.handle.Err())
	}
	w.mounts[path] = m
}

// mountOf returns the mount that has the thing at path.
func (w *world) mountOf(path wip.Path) *mount {
	for w.mounts[path] == nil {
		path = path.Parent()
	}
	return w.mounts[path]
}

// ancestors returns the things above the one at path, in its mount.
func (w *world) ancestors(path wip.Path) (above []*thing) {
	for w.mounts[path] == nil {
		path = path.Parent()
		above = append(above, w.thingAt(path))
	}
	return above
}

func (w *world) thingAt(path wip.Path) *thing {
	if m := w.mounts[path]; m != nil {
		return m.thing
	}
	if w.inSkeleton(path) {
		return nil
	}
	if parent := w.thingAt(path.Parent()); parent != nil {
		return parent.kid(path.Name())
	}
	return nil
}

// put puts t, or nothing, in the place of the thing at path.
func (w *world) put(path wip.Path, t *thing) {
	switch old := w.mounts[path]; {
	case old == nil:
		w.thingAt(path.Parent()).adopt(path.Name(), t)
	case t != nil:
		w.mount(path, &mount{thing: t, guard: old.guard, interfaces: slices.DeleteFunc(slices.Clone(old.interfaces), w.ended)})
	default:
		old.handle.Remove()
		delete(w.mounts, path)
		if w.endScope(path, nil); !w.inSkeleton(path.Parent()) {
			w.endScope(path.Parent(), nil)
		}
	}
}

func (w *world) endScope(path wip.Path, kept []*iface) {
	for name, i := range w.interfaces {
		if i.scope == string(path) && !slices.Contains(kept, i) {
			delete(w.interfaces, name)
		}
	}
}

func (w *world) ended(i *iface) bool { return w.interfaces[i.name] != i }

// state is all that an operation can have an effect on.
func (w *world) state() string {
	var b strings.Builder
	for _, t := range w.things {
		fmt.Fprintf(&b, "%d %q %p %p, ", *t.counter(), t.label, t.kid("x"), t.kid("y"))
	}
	var rows int
	require.NoError(w.t, w.db.QueryRowContext(w.t.Context(), `SELECT count(*) FROM bumps`).Scan(&rows))
	return fmt.Sprint(b.String(), w.mounts, rows)
}
