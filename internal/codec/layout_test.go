package codec_test

import (
	"net/netip"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/codec"
)

func layoutOf(t *testing.T, value any) *codec.Layout {
	t.Helper()
	layout, err := codec.LayoutOf(reflect.TypeOf(value), nil, false)
	require.NoError(t, err)
	return layout
}

func TestEachChildIsFoundByItsOneName(t *testing.T) {
	type holder struct {
		ByNumber map[int]*Task        `wip:"children"`
		ByText   map[netip.Addr]*Task `wip:"children"`
		ByID     []Base               `wip:"children"`
		ByName   []*Base              `wip:"children,key=Name"`
	}
	value := &holder{
		ByNumber: map[int]*Task{10: {}, -2: {}, 7: {}, -10: {}, 3: nil},
		ByText:   map[netip.Addr]*Task{netip.IPv6Loopback(): {}},
		ByID:     []Base{{ID: 7}, {ID: 1}},
		ByName:   []*Base{{Name: "b"}, nil, {Name: "a"}},
	}
	var names [][]string
	for _, branch := range layoutOf(t, value).Branches {
		var own []string
		for _, child := range branch.All(value) {
			found, ok := branch.Lookup(value, child.Name)
			require.True(t, ok, child.Name)
			assert.Same(t, child.Value, found.Value)
			own = append(own, child.Name)
		}
		for _, alias := range []string{"007", "+7", "0::1", "3", "A"} {
			_, ok := branch.Lookup(value, alias)
			assert.False(t, ok, alias)
		}
		names = append(names, own)
	}
	assert.Equal(t, [][]string{{"-10", "-2", "7", "10"}, {"::1"}, {"7", "1"}, {"b", "a"}}, names)
}

func TestAFieldThatCannotHoldChildrenSaysWhy(t *testing.T) {
	type holder struct {
		Number  int              `wip:"child"`
		Single  *Task            `wip:"children"`
		Slash   *Task            `wip:"child,name=a/b"`
		Option  *Task            `wip:"child,hidden"`
		Floats  map[float64]Task `wip:"children"`
		Keyless []*Task          `wip:"children"`
		First   *Task            `wip:"child"`
		Second  *Task            `wip:"child,name=first"`
		Upper   *Task            `WIP:"child"`
	}
	_, err := codec.LayoutOf(reflect.TypeFor[*holder](), nil, false)
	for _, want := range []string{
		"Number: a child cannot be a int", "Single: `wip:\"children\"` needs a map or a slice", `Slash: "a/b" cannot name an Object`,
		`Option: unknown option "hidden"`, "Floats: a float64 cannot name a child", "Keyless: no field of *Task names", `Second: another child is also named "first"`,
		`Upper: the tag's key "WIP" is not read`,
	} {
		assert.ErrorContains(t, err, want)
	}
}

func TestStateIsAValuesOwnPlainData(t *testing.T) {
	type guarded struct {
		sync.Mutex
		n int
	}
	type loop map[string]loop
	type value struct {
		text    [2]string
		lists   [][]byte
		set     map[string]struct{}
		number  *int
		when    time.Time
		loop    loop
		Child   Task `wip:"child"`
		record  *Point
		dynamic any
		guarded guarded
	}
	for name, c := range map[string]struct {
		change  func(*value)
		noticed bool
	}{
		"text that moves between strings": {func(v *value) { v.text = [2]string{"a", "b"} }, true},
		"a byte in a nested list":         {func(v *value) { v.lists[0][4999] = 1 }, true},
		"a member of a set":               {func(v *value) { v.set["c"] = struct{}{} }, true},
		"nil to zero":                     {func(v *value) { v.number = new(0) }, true},
		"a time":                          {func(v *value) { v.when = time.Unix(1, 0) }, true},
		"a map that holds itself":         {func(v *value) { v.loop["other"] = nil }, true},
		"an equal map":                    {func(v *value) { v.set = map[string]struct{}{"b": {}, "a": {}} }, false},
		"a child":                         {func(v *value) { v.Child.Finish() }, false},
		"a pointer to a record":           {func(v *value) { v.record = &Point{} }, false},
		"an interface":                    {func(v *value) { v.dynamic = 1 }, false},
		"a struct with a lock":            {func(v *value) { v.guarded.n++ }, false},
	} {
		v := &value{text: [2]string{"ab"}, lists: [][]byte{make([]byte, 5000)}, set: map[string]struct{}{"a": {}, "b": {}}, loop: loop{}}
		v.loop["self"] = v.loop
		layout := layoutOf(t, v)
		before := layout.State(v)
		c.change(v)
		assert.Equal(t, c.noticed, layout.State(v) != before, name)
	}
	assert.False(t, layoutOf(t, &guarded{}).HasState())
}
