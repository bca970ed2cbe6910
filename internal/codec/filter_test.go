package codec_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"io"
	"reflect"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
)

type (
	Leaf struct {
		Title string
		draft bool
	}
	Stub    struct{ draft bool } // a case with no payload
	Drafter interface{ isDraft() bool }
	Binder  struct{ leaves []*Leaf }
	Locked  struct {
		mu     sync.Mutex
		leaves []*Leaf
	}
	Clash   struct{ With []*Leaf }
	clasher struct{ with []*Leaf }
)

func (l *Leaf) isDraft() bool                 { return l.draft }
func (s Stub) isDraft() bool                  { return s.draft }
func (b Binder) MarshalJSON() ([]byte, error) { return json.Marshal(b.leaves) }
func (*Clash) Error() string                  { return "clash" }
func (c clasher) Give() error                 { return &Clash{c.with} }
func (l *Locked) MarshalJSON() ([]byte, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return json.Marshal(l.leaves)
}

func hideDrafts[T Drafter]() []codec.Filter {
	return []codec.Filter{{Type: reflect.TypeFor[T](), Hidden: func(_ context.Context, value any) (bool, error) {
		drafter, _ := cast.To[T](value)
		return drafter.isDraft(), nil
	}}}
}

// compileFirst returns the first operation of value, and a function that calls it or a filtered copy.
func compileFirst(t *testing.T, compile func(reflect.Type, *codec.Catalog) (*codec.Interface, error), value any, options ...registry.Option) (*codec.Method, func(*codec.Method) (string, error)) {
	t.Helper()
	settings := codec.NewSettings(nil, reflect.TypeOf(value))
	registry.Options(options...)(settings)
	require.NoError(t, settings.Err())
	compiled, err := compile(settings.Subject, settings.Catalog)
	require.NoError(t, err)
	funcs, err := compiled.Bind(settings.Subject)
	require.NoError(t, err)
	return compiled.Methods[0], func(m *codec.Method) (string, error) {
		args, err := m.Decode(t.Context(), []byte(`{}`), 10)
		require.NoError(t, err)
		result, _, err := m.Invoke(t.Context(), funcs[0], value, args, nil)
		return string(result), err
	}
}

func TestAHiddenValueIsLeftOutOrFailsTheResult(t *testing.T) {
	open, draft := &Leaf{Title: "open"}, &Leaf{Title: "secret", draft: true}
	both := []*Leaf{draft, open, draft}
	type view struct {
		*Leaf
		Hits int
	}
	type optionals struct {
		First *Leaf
		Null  sql.Null[Leaf]
		Zero  Leaf `json:",omitzero"`
		Any   any  `json:",omitempty"`
		Last  *Leaf
	}
	cycle := []any{nil}
	cycle[0] = cycle
	const fails = ""
	for name, c := range map[string]struct {
		giver  any
		option registry.Option
		want   string
	}{
		"a list":           {servetest.Give(both), nil, `[{"title":"open"}]`},
		"a list of values": {servetest.Give([]Leaf{*draft}), nil, `[]`},
		"a map of lists":   {servetest.Give(map[string][]*Leaf{"a": both}), nil, `[{"key":"a","value":[{"title":"open"}]}]`},
		"a map's value":    {servetest.Give(map[string]*Leaf{"a": open, "b": draft}), nil, `[{"key":"a","value":{"title":"open"}}]`},
		"a map's key":      {servetest.Give(map[Leaf]int{*draft: 1}), nil, `[]`},
		"optional fields":  {servetest.Give(optionals{draft, sql.Null[Leaf]{V: *draft, Valid: true}, *draft, draft, open}), nil, `{"last":{"title":"open"}}`},
		"Optional":         {servetest.Give(draft), registry.Optional("Give"), `{"$case":"none"}`},
		"embedded":         {servetest.Give([]view{{draft, 1}, {open, 2}}), nil, `[{"title":"open","hits":2}]`},
		"a union": {
			servetest.Give([]Drafter{draft, open}), registry.Union[Drafter]((*Leaf)(nil), Stub{}),
			`[{"$case":"leaf","value":{"title":"open"}}]`,
		},
		"a conversion": {
			servetest.Give(both), registry.Convert(func(_ context.Context, l *Leaf) (string, error) { return l.Title, nil }, nil), `["open"]`,
		},
		"a domain failure": {
			clasher{both}, registry.FailsWith[*Clash]("Give", "clash"), `{"$case":"clash","value":{"with":[{"title":"open"}]}}`,
		},
		"an any": {
			servetest.Give(map[string]any{"list": both, "one": draft, "deep": []any{*draft, nil, 1}}), nil,
			`{"deep":[null,1],"list":[{"Title":"open"}]}`,
		},
		"JSON methods with nothing hidden": {servetest.Give(Binder{[]*Leaf{open}}), nil, `[{"Title":"open"}]`},

		"the result itself":   {servetest.Give(draft), nil, fails},
		"a required field":    {servetest.Give([]struct{ L Leaf }{{*draft}}), nil, fails},
		"an array":            {servetest.Give([1]*Leaf{draft}), nil, fails},
		"a struct in an any":  {servetest.Give[any](Clash{both}), nil, fails},
		"embedded, in an any": {servetest.Give[any](view{draft, 1}), nil, fails},
		"JSON methods":        {servetest.Give(Binder{both}), nil, fails},
		"behind a lock":       {servetest.Give(&Locked{leaves: both}), nil, fails},
		"a cycle":             {servetest.Give[any](cycle), nil, fails},
	} {
		t.Run(name, func(t *testing.T) {
			if c.option == nil {
				c.option = registry.Options()
			}
			m, call := compileFirst(t, codec.Compile, c.giver, c.option)
			assert.True(t, m.MayReturn(reflect.TypeFor[Leaf]()))
			for _, filters := range [][]codec.Filter{hideDrafts[*Leaf](), hideDrafts[Drafter]()} {
				got, err := call(m.Filtered(filters))
				if c.want == fails {
					require.ErrorAs(t, err, new(*codec.ResultError))
					continue
				}
				require.NoError(t, err)
				assert.Equal(t, c.want, got)
			}
			assert.Equal(t, []*Leaf{draft, open, draft}, both, "the application's own data is untouched")
		})
	}
}

func TestACaseWithNoPayloadIsHiddenToo(t *testing.T) {
	m, call := compileFirst(t, codec.Compile, servetest.Give([]Drafter{Stub{true}, Stub{}}), registry.Union[Drafter](Stub{}))
	got, err := call(m.Filtered(hideDrafts[Stub]()))
	require.NoError(t, err)
	assert.Equal(t, `[{"$case":"stub"}]`, got)
}

func TestAFilterOfGetSeesEachValuesOwnAddress(t *testing.T) {
	type shelf struct{ Leaves []Leaf }
	value := &shelf{[]Leaf{{Title: "a"}, {Title: "b"}}}
	m, call := compileFirst(t, codec.CompileExposed, value)
	filter := codec.Filter{Type: reflect.TypeFor[Leaf](), Hidden: func(_ context.Context, leaf any) (bool, error) {
		return leaf == &value.Leaves[0], nil
	}}
	got, err := call(m.Filtered([]codec.Filter{filter}))
	require.NoError(t, err)
	assert.Equal(t, `{"leaves":[{"title":"b"}]}`, got)

	filter.Hidden = func(context.Context, any) (bool, error) { return false, io.EOF }
	_, err = call(m.Filtered([]codec.Filter{filter}))
	require.ErrorIs(t, err, io.EOF)
}

func TestAMethodThatCannotReturnTheTypeIsNotFiltered(t *testing.T) {
	for _, giver := range []any{servetest.Give([]Point{}), servetest.Give(Pair{}), servetest.Give(Instant{}), &servetest.Taker[Leaf]{}} {
		m, _ := compileFirst(t, codec.Compile, giver)
		assert.Same(t, m, m.Filtered(hideDrafts[*Leaf]()))
		assert.False(t, m.MayReturn(reflect.TypeFor[Drafter]()))
	}
}
