package tree_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

type keyed struct {
	tally
	Code string `wip:"key"`
}

type depot struct {
	Main     *tally `wip:"child,name=hq"`
	Missing  *tally `wip:"child"`
	Backdoor *tally `wip:"child,unlisted"`
	Untagged *tally
	Bins     map[int]*tally `wip:"child"`
	Rows     []keyed        `wip:"children"`
}

func TestChildrenComeFromTaggedFields(t *testing.T) {
	w := newWorld(t)
	value := &depot{
		Main: &tally{}, Backdoor: &tally{}, Untagged: &tally{},
		Bins: map[int]*tally{10: {}, 9: {}, 7: nil}, Rows: []keyed{{Code: "z"}, {Code: "a"}},
	}
	w.Mount("/d", value, w.tallies(), tree.For[*keyed](w.counter))

	assert.Equal(t, []string{"hq", "bins", "z", "a"}, w.children("/d"))
	assert.Equal(t, []string{"9", "10"}, w.children("/d/bins"))
	for _, path := range []wip.Path{"/d/hq", "/d/backdoor", "/d/bins/9", "/d/a"} {
		assert.Equal(t, "1", string(w.call(op(path, "add")).Value), path)
	}
	assert.Equal(t, 1, value.Rows[1].n, "a slice's item is changed in place")
	for _, path := range []wip.Path{"/d/main", "/d/missing", "/d/untagged", "/d/bins/7", "/d/bins/09", "/d/rows", "/d/hq/x"} {
		assert.Equal(t, wip.CodeNotFound, w.observeCode(path), path)
	}
}

// A listing is a folder that also lists.
type listing struct {
	*folder
	list func() ([]tree.Child, error)
}

func (l listing) WIPChildren(context.Context) ([]tree.Child, error) { return l.list() }

func TestReachingOneChildNeverListsItsSiblings(t *testing.T) {
	w, lists, one := newWorld(t), 0, &tally{}
	w.Mount("/f", listing{finding(func(string) any { return one }), func() ([]tree.Child, error) {
		lists++
		return []tree.Child{{Name: "b", Value: one}, {Name: "a", Value: one}}, nil
	}}, w.tallies())

	w.object("/f")
	w.observe("/f/unlisted", 3)
	w.call(op("/f/a", "add"))
	assert.Zero(t, lists)
	assert.Equal(t, []string{"b", "a"}, w.children("/f"), "in the value's own order")
	assert.Equal(t, 1, lists)
}

func TestAListingLeavesOutNamesThatNoPathCouldReach(t *testing.T) {
	w := newWorld(t)
	w.Mount("/f", listing{finding(func(string) any { return &tally{} }), func() (all []tree.Child, _ error) {
		for _, name := range []string{"a", "", ".", "..", "x/y", "\xff", "c", "a", "b", "c"} {
			all = append(all, tree.Child{Name: name, Value: &tally{}})
		}
		return append(all, tree.Child{Name: "nil", Value: (*tally)(nil)}), nil
	}})
	assert.Equal(t, []string{"a", "c", "b"}, w.children("/f"))
}

func TestALookupMayFail(t *testing.T) {
	for name, c := range map[string]struct {
		value any
		err   error
		want  wip.Code
	}{
		"nil":               {want: wip.CodeNotFound},
		"a nil pointer":     {value: (*tally)(nil), want: wip.CodeNotFound},
		"not found":         {err: wip.NotFound("no row"), want: wip.CodeNotFound},
		"permission denied": {err: wip.PermissionDenied("private"), want: wip.CodeNotFound},
		"a limit":           {err: wip.ResourceLimitExceeded("too many"), want: wip.CodeResourceLimitExceeded},
		"any other error":   {value: &tally{}, err: errors.New("disk"), want: wip.CodeInternal},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Mount("/f", &folder{func(context.Context, string) (any, error) { return c.value, c.err }}, w.tallies())
			assert.Equal(t, c.want, w.observeCode("/f/x"))
			assert.Equal(t, c.want, w.try(op("/f/x", "add")))
		})
	}
}

func TestChildrenArePresentAboveTheDepthAndAbsentAtIt(t *testing.T) {
	w := newWorld(t)
	w.Mount("/a/r", &rack{Pointer: &tally{}})
	for depth := range uint32(6) {
		var check func(seen wip.Observation, left uint32)
		check = func(seen wip.Observation, left uint32) {
			require.Equal(t, left > 0, seen.Children != nil, "%q at depth %d", seen.Object.Name, depth)
			for _, child := range seen.Children {
				check(child, left-1)
			}
		}
		check(w.observe("/", depth), depth)
	}
}

// A publisher names its own Interfaces and describes itself.
type publisher struct {
	script
	says *saying
}

type saying struct {
	description string
	interfaces  []*registry.Interface
}

func (p *publisher) WIPInterfaces(context.Context) ([]*registry.Interface, error) {
	return p.says.interfaces, nil
}

func (p *publisher) WIPDescription(context.Context) (string, error) { return p.says.description, nil }

func interfaceNames(object wip.Object) (names []string) {
	for _, ref := range object.Interfaces {
		names = append(names, ref.Name)
	}
	return names
}

func TestPublicationIsExplicitAndNeverInherited(t *testing.T) {
	w := newWorld(t)
	w.Mount("/bare", &tally{})
	w.Mount("/parent", &struct {
		tally
		Kid *tally `wip:"child"`
	}{Kid: &tally{}}, w.counter)
	w.Mount("/parent/mounted", &tally{})
	for _, path := range []wip.Path{"/bare", "/parent/kid", "/parent/mounted"} {
		assert.Empty(t, w.object(path).Interfaces, path)
		assert.Equal(t, wip.CodeInterfaceMismatch, w.try(op(path, "add")), path)
	}
}

func TestInterfacesAreListedOnceAndInOrder(t *testing.T) {
	w := newWorld(t)
	z, a := w.Register("/", "z", (*runner)(nil)), w.Register("/", "a", (*runner)(nil))
	w.Mount("/p", &publisher{says: &saying{interfaces: []*registry.Interface{a, z, a}}}, z, z, tree.For[runner](w.runner, z))
	assert.Equal(t, []string{"z", "runner", "a"}, interfaceNames(w.object("/p")))
}

func TestAValueCannotNameAnInterfaceThatItCannotServe(t *testing.T) {
	w := newWorld(t)
	w.Mount("/elsewhere", &tally{})
	says := &saying{}
	w.Mount("/p", &publisher{says: says})
	for name, iface := range map[string]*registry.Interface{
		"nil": nil, "not implemented": w.counter, "another Host's": newWorld(t).runner,
		"out of scope": w.Register("/elsewhere", "runner", (*runner)(nil)),
	} {
		says.interfaces = []*registry.Interface{iface}
		assert.Equal(t, wip.CodeInternal, w.observeCode("/p"), name)
	}
}

func TestARuleForATypeServesPointersThatALookupReturns(t *testing.T) {
	w := newWorld(t)
	w.Mount("/f", finding(func(name string) any {
		if name == "copy" {
			return tally{}
		}
		return &tally{}
	}), tree.For[tally](w.counter))
	assert.Equal(t, success, w.try(op("/f/pointer", "add")))
	assert.Equal(t, wip.CodeInternal, w.try(op("/f/copy", "add")), "no method ran, so the outcome is known")
}

func TestADescriptionComesFromTheValueOrTheMount(t *testing.T) {
	w := newWorld(t)
	w.Mount("/r", &rack{}, tree.Description("A rack."))
	w.Mount("/p", &publisher{says: &saying{description: "Its own."}}, tree.Description("The mount's."))
	assert.Equal(t, wip.Some("A rack."), w.object("/r").Description)
	assert.False(t, w.object("/r/field").Description.Present)
	assert.Equal(t, wip.Some("Its own."), w.object("/p").Description)
}

type (
	Shop struct {
		Name      string
		Address   struct{ City string }
		Till      Till
		Stock     map[string]*Product
		Customers []Customer
		secret    string
	}
	Till    struct{ Cash int }
	Product struct{ Count int }
	// Customer has no key, so its index names it.
	Customer struct{ Visits int }
	Amount   struct{ N int }
)

func (s *Shop) Introduce(args struct{ Name string }) { s.Stock[args.Name] = &Product{} }
func (t *Till) Pay(args Amount)                      { t.Cash += args.N }
func (p *Product) Restock(args Amount)               { p.Count += args.N }
func (c *Customer) Visit()                           { c.Visits++ }

func TestOneExposeBrowsesAndChangesNestedStructsAMapAndASlice(t *testing.T) {
	w := newWorld(t)
	shop := &Shop{Name: "Corner", Stock: map[string]*Product{"tea": {Count: 1}}, Customers: make([]Customer, 2), secret: "x"}
	shop.Address.City = "Kyoto"
	w.Expose("/shop", shop)
	call := func(path wip.Path, operation, arguments string) string {
		object := w.object(path)
		require.Len(t, object.Interfaces, 1, path)
		return string(w.call(wip.Call{
			Path: path, Validator: object.Validator, Interface: object.Interfaces[0], Operation: operation, Arguments: []byte(arguments),
		}).Value)
	}

	assert.Equal(t, []string{"till", "stock", "customers"}, w.children("/shop"))
	assert.Equal(t, []string{"0", "1"}, w.children("/shop/customers"))
	assert.JSONEq(t, `{"name":"Corner","address":{"city":"Kyoto"}}`, call("/shop", "get", `{}`))

	call("/shop", "introduce", `{"name":"rice"}`)
	assert.Equal(t, []string{"rice", "tea"}, w.children("/shop/stock"))
	call("/shop/stock/rice", "restock", `{"n":4}`)
	call("/shop/till", "pay", `{"n":7}`)
	call("/shop/customers/1", "visit", `{}`)
	assert.JSONEq(t, `{"count":4}`, call("/shop/stock/rice", "get", `{}`))
	assert.Equal(t, Till{Cash: 7}, shop.Till)
	assert.Equal(t, []Customer{{}, {Visits: 1}}, shop.Customers)
}
