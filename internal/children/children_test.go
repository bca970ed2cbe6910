package children_test

import (
	"net/netip"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/children"
)

type (
	Task struct{ Title string }
	Base struct {
		ID   int
		Name string
	}
)

func fieldsOf(t *testing.T, value any) []*children.Field {
	t.Helper()
	fields, err := children.FieldsOf(reflect.TypeOf(value), nil, false)
	require.NoError(t, err)
	return fields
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
	for _, field := range fieldsOf(t, value) {
		var own []string
		listed, _ := field.List(value, 100)
		for _, child := range listed {
			found, ok := field.Find(value, child.Name)
			require.True(t, ok, child.Name)
			assert.Same(t, child.Value, found.Value)
			own = append(own, child.Name)
		}
		for _, alias := range []string{"007", "+7", "0::1", "3", "A"} {
			_, ok := field.Find(value, alias)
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
	_, err := children.FieldsOf(reflect.TypeFor[*holder](), nil, false)
	for _, want := range []string{
		"Number: a child cannot be a int", "Single: `wip:\"children\"` needs a map or a slice", `Slash: "a/b" cannot name an Object`,
		`Option: unknown option "hidden"`, "Floats: a float64 cannot name a child", "Keyless: no field of *Task names", `Second: another child is also named "first"`,
		`Upper: the tag's key "WIP" is not read`,
	} {
		assert.ErrorContains(t, err, want)
	}
}
