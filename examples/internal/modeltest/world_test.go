package modeltest

import (
	"context"
	"database/sql"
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

	things     []*thing
	mounts     map[wip.Path]*mount
	interfaces map[string]*iface // those that have not ended, by name
	secret     map[*thing]bool   // hidden from the guest
	plain      map[*thing]bool   // it does not list "basic" for the guest
	writes     map[*thing]int    // made through the Host
	ran        []*thing          // on which a method was entered
}

type mount struct {
	handle     *tree.Mount
	thing      *thing
	guard      string
	interfaces []*iface
}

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
		secret: map[*thing]bool{}, plain: map[*thing]bool{}, writes: map[*thing]int{},
		host: wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)), wiphost.RequestCaller(callerOf)),
	}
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

func (w *world) newThing(k kind, level int) *thing {
	kids := map[string]any{}
	var v value
	switch k {
	case tagged:
		v = &taggedThing{Kids: kids}
	case free, bare:
		v = &foundThing{}
	default:
		v = &versionedThing{}
	}
	*v.core() = thing{world: w, self: v, kind: k, level: level, kids: kids}
	w.things = append(w.things, v.core())
	return v.core()
}

func (i *iface) registration() (prototype any, options []registry.Option) {
	options = []registry.Option{registry.ReadOnly("Read", "ReadBadly"), registry.Fails("Decline", "declined", errDeclined)}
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
	if guard := map[string]*tree.Guard{"each": tree.LockPerObject(), "none": tree.NoGuard(), "SQL": tree.SQL(w.db)}[m.guard]; guard != nil {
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
		fmt.Fprintf(&b, "%d %q %p %p, ", t.count, t.label, t.kid("x"), t.kid("y"))
	}
	var rows int
	require.NoError(w.t, w.db.QueryRowContext(w.t.Context(), `SELECT count(*) FROM bumps`).Scan(&rows))
	return fmt.Sprint(b.String(), w.mounts, rows)
}
