package tree_test

import (
	"context"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A record gives its own identity and version.
type record struct {
	tally
	id, version string
}

func (r *record) WIPIdentity(context.Context) (string, error) { return r.id, nil }
func (r *record) WIPVersion(context.Context) (string, error)  { return r.version, nil }

func TestWhichObjectsHaveARefAndAValidator(t *testing.T) {
	w := newWorld(t)
	w.Mount("/plain/rack", &rack{Pointer: &tally{}, Items: map[string]*tally{"item": {}}})
	w.Mount("/empty", struct{}{})
	w.Mount("/f", finding(func(name string) any {
		return map[string]any{"data": &tally{}, "stateless": &script{}, "given": &record{id: "1"}, "versioned": &record{version: "1"}}[name]
	}))
	for path, want := range map[wip.Path][2]bool{
		"/plain": {false, false}, "/plain/rack": {true, true}, "/empty": {true, true},
		"/plain/rack/pointer": {true, true}, "/plain/rack/item": {true, true}, "/plain/rack/field": {false, true},
		"/f/data": {false, true}, "/f/stateless": {false, false}, "/f/given": {true, true}, "/f/versioned": {false, true},
	} {
		object := w.object(path)
		assert.Equal(t, want, [2]bool{object.Ref.Present, object.Validator.Present}, path)
		assert.Equal(t, object, w.object(path), "looking changes nothing at %s", path)
	}
	assert.Equal(t, wip.CodeValidatorMismatch, w.try(given(wip.Some(""), op("/f/stateless", "read"))), "it has none to match")
}

func TestARefFollowsTheObjectAndItsName(t *testing.T) {
	w, shared := newWorld(t), &tally{}
	w.Mount("/a", &rack{Items: map[string]*tally{"x": shared, "y": shared}}, w.tallies())
	w.Mount("/b/x", shared, w.counter)
	ref := w.object("/a/x").Ref
	assert.Equal(t, ref, w.object("/b/x").Ref)
	assert.NotEqual(t, ref, w.object("/a/y").Ref)
	w.call(op("/a/x", "add"))
	assert.Equal(t, ref, w.object("/a/x").Ref)
}

func TestARefNeverPassesToAnotherObjectAtTheSameAddress(t *testing.T) {
	w, holder, refs := newWorld(t), &rack{}, map[string]bool{}
	w.Mount("/r", holder)
	const objects = 500
	for i := range objects {
		holder.Pointer = &tally{}
		refs[w.object("/r/pointer").Ref.Value] = true
		if i%25 == 0 {
			runtime.GC()
		}
	}
	assert.Len(t, refs, objects)
}

func TestObjectsThatShareAnAddressOrAKeyHaveDifferentRefs(t *testing.T) {
	type outer struct{ first tally }
	type otherRecord struct{ record }
	w, o := newWorld(t), &outer{}
	w.Mount("/1/x", o)
	w.Mount("/2/x", &o.first)
	w.Mount("/3/x", &struct{}{})
	w.Mount("/4/x", &struct{}{})
	w.Mount("/5", finding(func(string) any { return &record{id: "7"} }))
	w.Mount("/6", finding(func(string) any { return &record{id: "7"} }))
	w.Mount("/7", finding(func(name string) any {
		return finding(func(string) any {
			return map[string]any{"a": &record{id: "7"}, "b": &otherRecord{record{id: "7"}}}[name]
		})
	}))
	refs := map[string]wip.Path{}
	for _, path := range []wip.Path{"/1/x", "/2/x", "/3/x", "/4/x", "/5/x", "/6/x", "/7/a/x", "/7/b/x"} {
		ref := w.object(path).Ref.Value
		assert.Empty(t, refs[ref], "has the ref of %s", path)
		refs[ref] = path
	}
}

// A parent's one operation changes its children as the test says.
type parent struct {
	rack
	script
}

func TestAChangeByTheParentsMethodMismatchesOnlyThatChild(t *testing.T) {
	for name, c := range map[string]struct {
		path   wip.Path
		change func(p *parent)
	}{
		"a pointer swapped for an equal one": {"/p/pointer", func(p *parent) { p.Pointer = &tally{} }},
		"an item swapped for an equal one":   {"/p/a", func(p *parent) { p.Items["a"] = &tally{} }},
		"a pointer's unexported field":       {"/p/pointer", func(p *parent) { p.Pointer.n++ }},
		"an item's unexported field":         {"/p/a", func(p *parent) { p.Items["a"].n++ }},
		"a struct in a field":                {"/p/field", func(p *parent) { p.Field.n++ }},
	} {
		t.Run(name, func(t *testing.T) {
			w, p := newWorld(t), &parent{rack: rack{Pointer: &tally{}, Items: map[string]*tally{"a": {}, "b": {}}}}
			p.write = func(context.Context) error { c.change(p); return nil }
			w.Mount("/p", p, w.runner, w.tallies())
			before := w.observe("/p", 1).Children
			require.Len(t, before, 4)
			w.call(op("/p", "write"))
			for _, child := range before {
				path, want := wip.Path("/p").Child(child.Object.Name), success
				if path == c.path {
					want = wip.CodeValidatorMismatch
				}
				assert.Equal(t, want, w.try(given(child.Object.Validator, op(path, "value"))), path)
			}
		})
	}
}

func TestAMountReplacedWithAnEqualValueMismatches(t *testing.T) {
	w := newWorld(t)
	mount := w.Mount("/c", &tally{}, w.counter)
	before := w.object("/c")
	require.NoError(t, mount.Replace(&tally{}, w.counter))
	assert.NotEqual(t, before.Ref, w.object("/c").Ref)
	assert.Equal(t, wip.CodeValidatorMismatch, w.try(given(before.Validator, op("/c", "add"))))
}

func TestWorkOnOneObjectLeavesItsParentAndSiblingsAlone(t *testing.T) {
	w := newWorld(t)
	w.Mount("/r", &rack{Pointer: &tally{}, Items: map[string]*tally{"a": {}}}, w.tallies())
	for _, worked := range []wip.Path{"/r/pointer", "/r/field", "/r/a"} {
		before := w.observe("/r", 1)
		w.call(op(worked, "add"))
		after := w.observe("/r", 1)
		assert.Equal(t, before.Object, after.Object)
		for i, child := range before.Children {
			assert.Equal(t, child.Object.Name != worked.Name(), child.Object.Validator == after.Children[i].Object.Validator, "%s after %s", child.Object.Name, worked)
		}
	}
}

func TestPlainDataIsState(t *testing.T) {
	type locked struct {
		sync.Mutex
		n int
	}
	type data struct {
		text     string
		list     []string
		Table    map[string][]int
		Optional *int
		nested   struct{ on bool }
		record   *tally
		anything any
		locked   locked
	}
	for name, c := range map[string]struct {
		change  func(d *data)
		noticed bool
	}{
		"a string":                {func(d *data) { d.text = "x" }, true},
		"a list's boundaries":     {func(d *data) { d.list = []string{"ab", ""} }, true},
		"inside a map":            {func(d *data) { d.Table["a"][0]++ }, true},
		"nil to zero":             {func(d *data) { d.Optional = new(0) }, true},
		"a nested struct":         {func(d *data) { d.nested.on = true }, true},
		"an equal map":            {func(d *data) { d.Table = map[string][]int{"b": nil, "a": {1}} }, false},
		"an unexported pointer":   {func(d *data) { d.record.n++ }, false},
		"an unexported interface": {func(d *data) { d.anything = 1 }, false},
		"a struct with a lock":    {func(d *data) { d.locked.n++ }, false},
	} {
		t.Run(name, func(t *testing.T) {
			w, d := newWorld(t), &data{list: []string{"a", "b"}, Table: map[string][]int{"a": {1}, "b": nil}, record: &tally{}}
			w.Mount("/d", d)
			before := w.object("/d").Validator
			c.change(d)
			assert.Equal(t, c.noticed, before != w.object("/d").Validator)
		})
	}
}

func TestWritesThroughTheHostAreState(t *testing.T) {
	for name, c := range map[string]struct {
		operation string
		run       func(context.Context) error
		changes   bool
	}{
		"a write":          {"write", func(context.Context) error { return nil }, true},
		"a domain failure": {"write", func(context.Context) error { return errDeclined }, true},
		"an error":         {"write", func(context.Context) error { return assert.AnError }, true},
		"a panic":          {"write", func(context.Context) error { panic("half done") }, true},
		"a refusal":        {"write", func(context.Context) error { return wip.PermissionDenied("no") }, false},
		"a read":           {"read", func(context.Context) error { return nil }, false},
	} {
		t.Run(name, func(t *testing.T) {
			w, s := newWorld(t), scripted(c.run)
			w.Mount("/one", s, w.runner)
			w.Mount("/two", s, w.runner)
			before := w.object("/two").Validator
			w.try(op("/one", c.operation))
			assert.Equal(t, c.changes, before != w.object("/two").Validator)
		})
	}
}

func TestAValidatorCoversTheDescriptionAndTheInterfaceList(t *testing.T) {
	w, says := newWorld(t), &saying{}
	other := w.Register("/", "other", (*runner)(nil))
	w.Mount("/p", &publisher{says: says})
	validators := map[string]bool{}
	looks := []saying{
		{}, {description: "x"}, {interfaces: []*registry.Interface{other}},
		{interfaces: []*registry.Interface{other, w.runner}}, {interfaces: []*registry.Interface{w.runner, other}},
	}
	for _, *says = range looks {
		validators[w.object("/p").Validator.Value] = true
	}
	assert.Len(t, validators, len(looks))
}

func TestAValuesOwnVersionIsItsWholeState(t *testing.T) {
	w, r := newWorld(t), &record{version: "constant"}
	w.Mount("/r", r, w.counter)
	add := given(w.object("/r").Validator, op("/r", "add"))
	assert.Equal(t, map[wip.Code]int{success: 64}, w.race(64, func(int) wip.Call { return add }))
	r.version = "next"
	assert.Equal(t, wip.CodeValidatorMismatch, w.try(add))
}

func TestGivenIdentitiesAndVersionsAgreeAcrossReplicas(t *testing.T) {
	replica := func(secret string) wip.Object {
		w := newWorld(t, wiphost.Secret([]byte(secret)))
		w.Mount("/f", finding(func(string) any { return &record{id: "customer-42", version: "3"} }), tree.For[*record](w.counter))
		return w.object("/f/x")
	}
	first, stranger := replica("key"), replica("another key")
	assert.Equal(t, first, replica("key"))
	assert.NotEqual(t, first.Ref, stranger.Ref)
	assert.NotEqual(t, first.Validator, stranger.Validator)
}

func TestCountedWritesDoNotRepeatAfterARestart(t *testing.T) {
	type identified struct {
		tree.Identifier
		script
	}
	process := func() wip.Object {
		w := newWorld(t)
		w.Mount("/x", &identified{Identifier: &record{id: "1"}})
		return w.object("/x")
	}
	first, second := process(), process()
	assert.Equal(t, first.Ref, second.Ref)
	assert.NotEqual(t, first.Validator, second.Validator)
}

func TestACallAnswersWithTheValidatorThatObservingWouldGive(t *testing.T) {
	w, found := newWorld(t), &tally{}
	w.Mount("/r", &rack{Pointer: &tally{}}, w.tallies())
	w.Mount("/f", finding(func(string) any { return found }), w.tallies())
	w.Mount("/c", &tally{}, w.counter)
	for _, path := range []wip.Path{"/c", "/r/pointer", "/r/field", "/f/x"} {
		validator := w.object(path).Validator
		for i, operation := range []string{"add", "value", "add"} {
			result := w.call(given(validator, op(path, operation)))
			validator = result.Validator
			assert.Equal(t, w.object(path).Validator, validator, path)
			assert.Equal(t, strconv.Itoa(1+i/2), string(result.Value), path)
		}
	}
}

func TestACallAnswersWithNoValidatorOnceTheObservationIsOutOfDate(t *testing.T) {
	type holder struct {
		Kid *publisher `wip:"child"`
	}
	for name, change := range map[string]func(h *holder, m *tree.Mount){
		"its Interfaces": func(h *holder, _ *tree.Mount) { h.Kid.says.interfaces = nil },
		"removed":        func(h *holder, _ *tree.Mount) { h.Kid = nil },
		"swapped":        func(h *holder, _ *tree.Mount) { h.Kid = new(*h.Kid) },
		"unmounted":      func(_ *holder, m *tree.Mount) { m.Remove() },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			h := &holder{&publisher{says: &saying{interfaces: []*registry.Interface{w.runner}}}}
			mount := w.Mount("/h", h)
			h.Kid.write = func(context.Context) error { change(h, mount); return nil }
			assert.False(t, w.call(given(w.object("/h/kid").Validator, op("/h/kid", "write"))).Validator.Present)
		})
	}
}

func TestAPointerInAValueThatIsLoadedAnewCanBeCalled(t *testing.T) {
	for name, guard := range map[string]*tree.Guard{"a lock for each Object": tree.LockPerObject(), "a transaction": tree.Transact(new(memoryStore).transact)} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, wiphost.Timeout(patience))
			w.Mount("/f", finding(func(string) any { return &rack{Pointer: &tally{}} }), guard, w.tallies())
			assert.Equal(t, success, w.try(given(w.object("/f/row/pointer").Validator, op("/f/row/pointer", "add"))))
		})
	}
}

type (
	Order struct{ Lines []Line }
	Line  struct {
		Goods *Goods
		Notes map[string]any
		Count int
		Till  Register
	}
	Goods    struct{ Name string }
	Register struct{ Receipts []string }
)

func (l *Line) Raise()     { l.Count++ }
func (r *Register) Print() { r.Receipts = append(r.Receipts, "one") }

func TestAnItemThatTakesAnothersIndexMismatchesThoughItsPlainDataIsEqual(t *testing.T) {
	for _, lines := range [][]Line{
		{{Goods: &Goods{"tea"}}, {Goods: &Goods{"coffee"}}},
		{{Notes: map[string]any{"for": "tea"}}, {Notes: map[string]any{"for": "coffee"}}},
	} {
		w, order := newWorld(t), &Order{lines}
		w.Expose("/order", order)
		first, till := w.object("/order/lines/0"), w.object("/order/lines/0/till")
		w.call(wip.Call{Path: "/order/lines/0/till", Interface: till.Interfaces[0], Operation: "print", Arguments: []byte(`{}`)})
		assert.Equal(t, first, w.object("/order/lines/0"), "work on its child leaves it alone")

		order.Lines = order.Lines[1:]
		assert.Equal(t, wip.CodeValidatorMismatch, w.try(wip.Call{
			Path: "/order/lines/0", Validator: first.Validator, Interface: first.Interfaces[0], Operation: "raise", Arguments: []byte(`{}`),
		}))
	}
}
