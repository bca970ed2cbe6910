package tree_test

import (
	"context"
	"database/sql"
	"errors"
	"net/netip"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/logtest"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A storedRow is a store's type, with no methods.
type storedRow struct {
	id                    uint8
	born, revision, title string
	n                     int
}

type recordTable struct {
	records []*storedRow
	err     error
}

// A recordObject has a storedRow's operations.
type recordObject struct{ r *storedRow }

func (o recordObject) Value() int { return o.r.n }
func (o recordObject) Add() int   { o.r.n++; o.r.revision += "+"; return o.r.n }

func listRecords(_ context.Context, t *recordTable) ([]*storedRow, error) { return t.records, t.err }

func findRecord(_ context.Context, t *recordTable, id uint8) (*storedRow, error) {
	for _, r := range t.records {
		if r != nil && r.id == id {
			return r, t.err
		}
	}
	return nil, t.err
}

func objectOfRecord(r *storedRow) (recordObject, tree.Row[uint8]) {
	return recordObject{r}, tree.Row[uint8]{Key: r.id, Identity: r.born, Version: r.revision, Description: r.title}
}

var recordRows = tree.Rows(listRecords, findRecord, objectOfRecord)

func recordWorld(t *testing.T, table *recordTable, guard *tree.Guard) *world {
	t.Helper()
	w := newWorld(t)
	w.Mount("/r", table, guard, recordRows, tree.For[recordObject](w.counter))
	return w
}

// echoRows gives a P a child for every key, and lists none.
func echoRows[P any, K comparable](object func(K) any) tree.Option {
	return tree.Rows(nil,
		func(_ context.Context, _ P, key K) (K, error) { return key, nil },
		func(key K) (any, tree.Row[K]) { return object(key), tree.Row[K]{Key: key} })
}

func anyTally[K any](K) any { return &tally{} }

func TestRowsAreListedInTheStoresOrderAndFoundAlike(t *testing.T) {
	w := recordWorld(t, &recordTable{records: []*storedRow{{id: 9, born: "a", revision: "1", title: "Nine"}, nil, {id: 0}}}, tree.LockPerObject())
	assert.Equal(t, []string{"9", "0"}, w.children("/r"))
	found := w.object("/r/9")
	assert.Equal(t, w.observe("/r", 1).Children[0].Object, found)
	assert.Equal(t, "Nine", found.Description.Value)
	assert.True(t, found.Ref.Present)
	assert.False(t, w.object("/r/0").Ref.Present, "a key alone is no identity")
}

func TestEachKeyOfRowsHasOneName(t *testing.T) {
	w := recordWorld(t, &recordTable{records: []*storedRow{{id: 0}, {id: 7}, {id: 255}}}, tree.LockPerObject())
	w.Mount("/int", recordTable{}, echoRows[recordTable](anyTally[int8]))
	w.Mount("/addr", &recordTable{}, echoRows[recordTable](anyTally[netip.Addr]))
	w.Mount("/folded", recordTable{}, tree.Rows(nil,
		func(_ context.Context, _ recordTable, key string) (string, error) { return strings.ToLower(key), nil },
		func(key string) (*tally, tree.Row[string]) { return &tally{}, tree.Row[string]{Key: key} }))
	for _, path := range []wip.Path{"/r/0", "/r/7", "/r/255", "/int/-128", "/addr/::1", "/folded/a"} {
		assert.Equal(t, path.Name(), w.object(path).Name)
	}
	for _, path := range []wip.Path{
		"/r/8", "/r/007", "/r/+7", "/r/ 7", "/r/263", "/r/-1", "/r/x", "/r/99999999999999999999999",
		"/int/128", "/int/-0", "/addr/0::1", "/addr/x", "/folded/A",
	} {
		assert.Equal(t, wip.CodeNotFound, w.observeCode(path), path)
	}
	assert.Empty(t, w.children("/int"))
}

func TestARowsRefAndValidatorFollowTheStore(t *testing.T) {
	r := &storedRow{id: 1, born: "a", revision: "1"}
	table := &recordTable{records: []*storedRow{r}}
	w := recordWorld(t, table, tree.LockPerObject())
	first := w.object("/r/1")
	assert.Equal(t, first, recordWorld(t, table, tree.LockPerObject()).object("/r/1"), "on a replica")

	result := w.call(given(first.Validator, op("/r/1", "add")))
	assert.Equal(t, w.object("/r/1").Validator, result.Validator)
	assert.Equal(t, wip.CodeValidatorMismatch, w.try(given(first.Validator, op("/r/1", "add"))))

	r.revision = "changed behind the Host"
	assert.Equal(t, wip.CodeValidatorMismatch, w.try(given(result.Validator, op("/r/1", "add"))))
	assert.Equal(t, first.Ref, w.object("/r/1").Ref)
	r.born = "b"
	assert.NotEqual(t, first.Ref, w.object("/r/1").Ref, "the key is used again")
}

type selfDescribed struct{}

func (selfDescribed) WIPDescription(context.Context) (string, error) { return "its own", nil }

func TestWhatARowLeavesEmptyIsLeftToTheValue(t *testing.T) {
	w := newWorld(t)
	w.Mount("/r", recordTable{}, echoRows[recordTable](func(string) any { return selfDescribed{} }))
	assert.Equal(t, "its own", w.object("/r/a").Description.Value)
}

func TestRowsNest(t *testing.T) {
	w := newWorld(t)
	w.Mount("/r", &recordTable{records: []*storedRow{{id: 3, n: 10}}}, w.tallies(), recordRows, tree.Rows(nil,
		func(_ context.Context, parent recordObject, key int) (int, error) { return parent.r.n + key, nil },
		func(n int) (*tally, tree.Row[int]) { return &tally{n}, tree.Row[int]{Key: n - 10} }))
	assert.JSONEq(t, "15", string(w.call(op("/r/3/5", "value")).Value))
}

func TestAStoresErrorIsNeverTakenForNoRows(t *testing.T) {
	table := &recordTable{records: []*storedRow{{id: 1}}, err: errors.New("down")}
	w := recordWorld(t, table, tree.LockPerObject())
	_, err := w.view().Observe(t.Context(), "/r", 1)
	assert.Equal(t, wip.CodeInternal, codeOf(err))
	assert.Equal(t, wip.CodeInternal, w.observeCode("/r/1"))
	table.err = wip.NotFound("none")
	assert.Equal(t, wip.CodeNotFound, w.observeCode("/r/1"))
}

// A rowlessFinder passes its driver's error on.
type rowlessFinder struct{}

func (rowlessFinder) WIPChild(context.Context, string) (any, error) { return nil, sql.ErrNoRows }

func TestTheLogSaysWhatToReturnInPlaceOfErrNoRows(t *testing.T) {
	var log logtest.Log
	w := newWorld(t, log.Option())
	w.Mount("/rows", &recordTable{err: sql.ErrNoRows}, tree.LockPerObject(), recordRows)
	w.Mount("/method", rowlessFinder{})
	assert.Equal(t, wip.CodeInternal, w.observeCode("/rows/1"))
	assert.Equal(t, wip.CodeInternal, w.observeCode("/method/1"))
	assert.Equal(t, 2, strings.Count(log.String(), "if there is no such child, return nil and no error"))
}

func TestARowsVersionIsNotIgnoredUnderNoGuard(t *testing.T) {
	w := recordWorld(t, &recordTable{records: []*storedRow{{id: 1, revision: "1"}, {id: 2}}}, tree.NoGuard())
	assert.Equal(t, wip.CodeInternal, w.observeCode("/r/1"))
	assert.Equal(t, "2", w.object("/r/2").Name)
}

func TestMistakesInRowsAreFoundAtSetUp(t *testing.T) {
	w := newWorld(t)
	for i, tc := range []struct {
		value   any
		options []tree.Option
		want    string
	}{
		{&tally{}, []tree.Option{recordRows}, "applies to nothing"},
		{recordTable{}, []tree.Option{recordRows}, "the parent is a tree_test.recordTable; take that type"},
		{&recordTable{}, []tree.Option{recordRows, recordRows}, "keep one"},
		{&folder{}, []tree.Option{echoRows[*folder](anyTally[int])}, "keep one"},
		{&recordTable{}, []tree.Option{echoRows[recordTable](anyTally[float64])}, "a float64 cannot name a child"},
		{&tally{}, []tree.Option{echoRows[counter](anyTally[int])}, "take its concrete type"},
		{&recordTable{}, []tree.Option{tree.Rows(listRecords, nil, objectOfRecord)}, "only list may be"},
		{&recordTable{}, []tree.Option{recordRows, tree.For[recordObject](w.runner)}, "Read"},
		{&recordTable{}, []tree.Option{recordRows, w.tallies()}, "applies to nothing"},
	} {
		assert.ErrorContains(t, w.Mount("/"+strconv.Itoa(i), tc.value, tc.options...).Err(), tc.want, i)
	}
}

func BenchmarkRows(b *testing.B) {
	for _, size := range []int{100, 9000} {
		ids := make([]int, size)
		for i := range ids {
			ids[i] = i
		}
		host := wiphost.New()
		host.Mount("/r", recordTable{}, tree.LockPerObject(), tree.Rows(
			func(context.Context, recordTable) ([]int, error) { return ids, nil },
			func(_ context.Context, _ recordTable, id int) (int, error) { return id, nil },
			func(id int) (tally, tree.Row[int]) {
				return tally{id}, tree.Row[int]{Key: id, Identity: strconv.Itoa(id), Version: "1"}
			}))
		view, err := host.As(nil)
		require.NoError(b, err)
		for name, path := range map[string]wip.Path{"list": "/r", "one": "/r/7"} {
			b.Run(name+"/"+strconv.Itoa(size), func(b *testing.B) {
				for b.Loop() {
					_, err := view.Observe(b.Context(), path, 1)
					require.NoError(b, err)
				}
			})
		}
	}
}
