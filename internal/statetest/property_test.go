package statetest

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

var cases = flag.Int("cases", 800, "how many random cases to try")

const hostLock, ownLock, perObject, transact = "the Host's lock", "OwnLock", "LockPerObject", "Transact"

var guards = []string{hostLock, ownLock, perObject, transact}

// A trial is one case: a line of four Objects, and a neighbour beside the second.
// The target is the second or the third.
type trial struct {
	*testing.T
	*generator
	name  string
	tally map[string]int

	guard              string
	line               []*member
	at                 int // the target's place in the line
	target, neighbour  *member
	belowGuardingValue bool

	host   wip.Host
	script func(context.Context) error // what the next Write does
	update func(context.Context, func(context.Context) error, ...wip.Path) error
}

func TestAValidatorChangesWithItsObjectAndNotWithItsNeighbour(t *testing.T) {
	tally := map[string]int{}
	for number := range *cases {
		c := &trial{T: t, generator: &generator{Rand: rand.New(rand.NewPCG(uint64(number), 0))}, tally: tally}
		c.readable, c.guard = c.IntN(2) == 0, pick(c.generator, guards...)
		c.makeFamily()
		c.name = fmt.Sprintf("case %d: under %s, at %s below %q, %q of %T", number, c.guard, c.target.path, c.line[c.at-1].form, c.target.form, c.target.data)
		c.mount()
		routes := c.routes()
		for _, i := range c.Perm(len(routes)) {
			c.try(routes[i])
		}
	}
	for _, guard := range guards {
		for _, parent := range allForms {
			for _, event := range []string{"changed uncompared", "changed compared", "left alone", "left alone in full"} {
				key := fmt.Sprint(guard, ", ", parent, ": ", event)
				impossible := parent == lockedForm && (event == "changed compared" || event == "left alone in full")
				assert.True(t, impossible || tally[key] > 0, "%s never occurred; the run is too short", key)
			}
		}
	}
}

func (c *trial) makeFamily() {
	c.neighbour = &member{name: "neighbour", form: peerForm}
	c.link = c.neighbour.value(&c.script).(*peer)
	c.at = 1 + c.IntN(2)
	forms, path, loaded := allForms, wip.Path("/top"), false
	for level := range 4 {
		m := &member{name: path.Name(), path: path, form: pick(c.generator, forms...), data: c.data()}
		if c.IntN(2) == 0 {
			m.identity = m.name
		}
		if level > 0 {
			parent := c.line[level-1]
			parent.children = append(parent.children, m)
			loaded = slices.Contains(loadingForms, parent.form)
			// A value that is rebuilt would give the pointers in its fields new identities.
			m.rebuilt = loaded && slices.Contains(loadingForms, m.form) && c.IntN(2) == 0
		}
		c.line = append(c.line, m)

		guarded := slices.ContainsFunc(c.line, func(m *member) bool { return m.form == lockedForm })
		switch forms = allForms; {
		case guarded:
			forms = loadingForms // the Host reads no field below a value that guards itself
			c.belowGuardingValue = c.belowGuardingValue || level < c.at
		case m.form == itemsForm:
			forms = []form{fieldsForm}
		case m.form == collectionForm:
			path = path.Child("all")
		}
		path = path.Child(fmt.Sprint("level", level+1))
	}
	c.target = c.line[c.at]

	// A slice of items has no room for a peer, which then lies beside the slice's holder.
	beside := c.at
	for beside > 0 && c.line[beside-1].form == itemsForm {
		beside--
	}
	c.neighbour.path = c.line[beside].path.Parent().Child("neighbour")
	if beside > 0 {
		c.line[beside-1].children = append(c.line[beside-1].children, c.neighbour)
	}
}

func (c *trial) mount() {
	host := wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)))
	iface := host.Register("/", "member", (*operations)(nil), registry.ReadOnly("Read"))
	options := []tree.Option{tree.For[operations](iface), tree.For[peer](iface), rowsRule(&c.script)}
	var guard []tree.Option
	switch c.guard {
	case hostLock:
		c.update = host.Update
	case ownLock:
		lock := tree.OwnLock()
		c.update, guard = lock.Update, append(guard, lock)
	case perObject:
		guard = append(guard, tree.LockPerObject())
	case transact:
		guard = append(guard, tree.Transact(func(ctx context.Context, _ bool, visit func(context.Context) error) error { return visit(ctx) }))
	}
	host.Mount("/top", c.line[0].value(&c.script), append(options, guard...)...)
	if c.neighbour.path == "/neighbour" {
		host.Mount("/neighbour", c.link, append(guard, iface)...)
	}
	var err error
	c.host, err = host.As(nil)
	require.NoError(c, err, c.name)
}

// A reach says which Objects a write counts for, whatever it changes.
type reach int

const (
	always              reach = iota // it is the target's own
	whereNotAllCompared              // it could have changed the target
	never                            // the Host has no reason to think of the target
)

// A route is a way to run a change.
type route struct {
	name  string
	reach reach
	run   func(change func())
}

func (c *trial) routes() []route {
	write := func(m *member) func(func()) {
		return func(change func()) { c.write(m, func(context.Context) error { change(); return nil }) }
	}
	routes := []route{
		{"its own write", always, write(c.target)},
		{"its neighbour's write", never, func(change func()) { write(c.neighbour)(func() { c.link.Writes++; change() }) }},
		{"code that tells the Host nothing", never, func(change func()) { change() }},
	}
	for level, m := range c.line {
		if m != c.target {
			routes = append(routes, route{fmt.Sprintf("a write %+d levels down", level-c.at), whereNotAllCompared, write(m)})
		}
	}
	if c.canResolve() {
		routes = append(routes, route{"a write that resolved it", whereNotAllCompared, func(change func()) {
			c.write(c.neighbour, func(ctx context.Context) error {
				_, err := tree.Resolve[operations](ctx, c.target.path)
				change()
				return err
			})
		}})
	}
	if c.update == nil {
		return routes
	}
	update := func(paths ...wip.Path) func(func()) {
		return func(change func()) {
			require.NoError(c, c.update(c.Context(), func(context.Context) error { change(); return nil }, paths...))
		}
	}
	return append(routes,
		route{"Update", whereNotAllCompared, update()},
		route{"Update of its path", whereNotAllCompared, update("/elsewhere", c.target.path)},
		route{"Update of its parent's path", whereNotAllCompared, update(c.line[c.at-1].path)},
		route{"Update of its neighbour's path", never, update(c.neighbour.path)},
	)
}

// canResolve reports whether the neighbour's methods may use the target. Under a lock
// for each Object, that takes a target with a lock of its own.
func (c *trial) canResolve() bool {
	isSibling := c.neighbour.path.Parent() == c.target.path.Parent()
	return c.guard != perObject || c.target.form == lockedForm && isSibling
}

// try runs one change of each standing by the route, and one that changes nothing.
func (c *trial) try(r route) {
	for _, as := range []standing{compared, uncompared, noState, "nothing"} {
		s := c.survey(c.target.data, c.standingOfData())
		change := func() {}
		if changes := s.changes[as]; len(changes) > 0 {
			change = pick(c.generator, changes...)
		} else if as != "nothing" {
			continue
		}
		if as == uncompared && r.reach == never {
			continue // only WIPVersion could tell the Host of that
		}
		validator := c.observe()
		r.run(change)
		code := wip.CodeOf(c.call(c.target, "read", validator))

		switch what := fmt.Sprintf("%s, after %s changed %s", c.name, r.name, as); {
		case as == compared || as == uncompared:
			require.Equal(c, wip.CodeValidatorMismatch, code, what)
			c.count("changed " + string(as))
		case r.reach == always:
			require.Equal(c, wip.CodeValidatorMismatch, code, what)
		case r.reach == never:
			require.Empty(c, code, what)
			c.count("left alone")
		case s.allCompared:
			require.Empty(c, code, what)
			c.count("left alone in full")
		}
	}
}

func (c *trial) standingOfData() standing {
	if c.belowGuardingValue || slices.Contains([]form{secretFieldsForm, secretFinderForm, lockedForm}, c.target.form) {
		return uncompared
	}
	return compared
}

func (c *trial) count(event string) {
	c.tally[fmt.Sprint(c.guard, ", ", c.line[c.at-1].form, ": ", event)]++
}

// observe returns the target's validator, having seen that a call accepts it.
func (c *trial) observe() wip.Optional {
	seen, err := c.host.Observe(c.Context(), c.target.path, 0)
	require.NoError(c, err, c.name)
	require.True(c, seen.Object.Validator.Present, c.name)
	require.NoError(c, c.call(c.target, "read", seen.Object.Validator), c.name)
	return seen.Object.Validator
}

func (c *trial) write(m *member, script func(context.Context) error) {
	c.script = script
	require.NoError(c, c.call(m, "write", wip.Optional{}), c.name)
}

func (c *trial) call(m *member, operation string, validator wip.Optional) error {
	_, err := c.host.CallOperation(c.Context(), wip.Call{
		Path: m.path, Validator: validator, Interface: wip.Reference{Scope: "/", Name: "member"}, Operation: operation, Arguments: []byte(`{}`),
	})
	return err
}
