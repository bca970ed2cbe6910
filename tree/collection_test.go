package tree_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// allocatedBy returns how many bytes fn allocates.
func allocatedBy(fn func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fn()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// A countedKey counts how often it is read, and holds a pointer so that it is read by name.
type countedKey struct {
	n     int
	reads *int
}

func (k countedKey) MarshalText() ([]byte, error) {
	if k.reads != nil {
		*k.reads++
	}
	return strconv.AppendInt(nil, int64(k.n), 10), nil
}

func (k *countedKey) UnmarshalText(text []byte) (err error) {
	k.n, err = strconv.Atoi(string(text))
	return err
}

func TestACallOnAnItemOfALongSliceReadsFewOthers(t *testing.T) {
	type item struct {
		tally
		ID countedKey
	}
	const size = 5000
	reads := 0
	list := &struct {
		Items []item `wip:"children"`
	}{}
	for i := range size {
		list.Items = append(list.Items, item{ID: countedKey{i, &reads}})
	}
	w := newWorld(t)
	w.Mount("/l", list, tree.For[*item](w.counter))
	add := func(n int) wip.Code { return w.try(op(wip.Path("/l").Child(strconv.Itoa(n)), "add")) }

	add(size - 1)
	reads = 0
	assert.Equal(t, success, add(size-1))
	assert.Less(t, reads, 10, "the same item again")

	for n := range 20 {
		add(n)
	}
	reads = 0
	assert.Equal(t, success, add(size-2))
	assert.Less(t, reads, 10, "any item of a slice that is much used")

	list.Items = slices.Delete(list.Items, 0, 1)
	assert.Equal(t, "2", string(w.call(op("/l/4999", "value")).Value), "after the items have moved")
	assert.Equal(t, wip.CodeNotFound, add(0))
}

func TestALargeFieldIsNotWalkedAndLeavesTheSmallOnesCompared(t *testing.T) {
	type large struct {
		script
		Index map[int]any
		Count int
	}
	w, value := newWorld(t), &large{script: *scripted(doNothing), Index: map[int]any{}}
	for i := range 200_000 {
		value.Index[i] = orderLine{i} // each would be copied
	}
	w.Mount("/large", value, w.runner)
	before := w.object("/large").Validator
	assert.Less(t, allocatedBy(func() { w.call(given(before, op("/large", "read"))) }), uint64(64<<10))
	value.Count++
	assert.NotEqual(t, before, w.object("/large").Validator)
}

func TestARefusedListingCostsWhatTheLimitAllows(t *testing.T) {
	const size, limit = 200_000, 100
	big, listed := &rack{Items: map[string]*tally{}}, make([]tree.Child, size)
	for i := range size {
		listed[i] = tree.Child{Name: strconv.Itoa(i), Value: &tally{n: i}}
		big.Items[listed[i].Name] = listed[i].Value.(*tally)
	}
	for name, value := range map[string]any{"a map": big, "WIPChildren": &fixedListing{listed}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, wiphost.MaxObjects(limit))
			w.Mount("/big", value)
			w.Use(middleware.HidePath(func(context.Context) bool { return true }, "/unrelated"))
			view := w.view()
			assert.Less(t, allocatedBy(func() {
				_, err := view.Observe(t.Context(), "/big", 1)
				assert.Equal(t, wip.CodeResourceLimitExceeded, codeOf(err))
			}), uint64(1<<20))

			w.Use(middleware.HideObjects(func(_ context.Context, c *tally) bool { return c.n%50_000 != 49_999 }))
			assert.ElementsMatch(t, []string{"49999", "99999", "149999", "199999"},
				slices.DeleteFunc(w.children("/big"), func(name string) bool { return name == "field" }), "hidden children do not count")
		})
	}
}

type fixedListing struct{ children []tree.Child }

func (l *fixedListing) WIPChild(context.Context, string) (any, error)     { return nil, nil }
func (l *fixedListing) WIPChildren(context.Context) ([]tree.Child, error) { return l.children, nil }

// A colour has no UnmarshalText, and a size has.
type (
	colour int
	size   int
)

func (c colour) MarshalText() ([]byte, error) { return []byte([]string{"red", "green"}[c]), nil }
func (s size) MarshalText() ([]byte, error)   { return fmt.Appendf(nil, "size-%d", s), nil }

func (s *size) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "size-%d", (*int)(s))
	return err
}

func TestEveryListedChildIsReachedByItsName(t *testing.T) {
	type event struct {
		tally
		ID time.Time
	}
	now := time.Now()
	w := newWorld(t)
	w.Mount("/m", &struct {
		ByTime   map[time.Time]*tally `wip:"child"`
		Events   []*event             `wip:"child"`
		ByColour map[colour]*tally    `wip:"child"`
		BySize   map[size]*tally      `wip:"child"`
	}{
		map[time.Time]*tally{now: {}}, []*event{{ID: now}}, map[colour]*tally{1: {}, 0: {}}, map[size]*tally{10: {}, 9: {}},
	})
	stamp := now.Format(time.RFC3339Nano)
	for folder, want := range map[wip.Path][]string{
		"/m/by_time": {stamp}, "/m/events": {stamp}, "/m/by_colour": {"red", "green"}, "/m/by_size": {"size-9", "size-10"},
	} {
		assert.Equal(t, want, w.children(folder))
		for _, name := range want {
			assert.Equal(t, success, w.observeCode(folder.Child(name)), name)
		}
		assert.Equal(t, wip.CodeNotFound, w.observeCode(folder.Child("1")), folder)
	}
}
