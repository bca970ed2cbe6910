package engine_test

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

// A schema is a source with no Go types behind its Objects: its tables, their
// columns and their rows are all data. Each table is the scope of an Interface that
// is made from its columns.
type schema struct {
	engine.PlainParent
	tables map[string]*table
}

func (s *schema) Open(engine.Place) (*engine.Subtree, error) {
	return &engine.Subtree{Root: func() engine.Object { return s }, Open: true}, nil
}

func (s *schema) Child(_ *engine.Node, name string) (engine.Object, error) {
	if t := s.tables[name]; t != nil {
		return t, nil
	}
	return nil, engine.ErrAbsent
}

func (s *schema) Children(*engine.Node, int) (children []engine.Child, more bool, err error) {
	for _, name := range slices.Sorted(maps.Keys(s.tables)) {
		children = append(children, engine.Child{Name: name, Object: s.tables[name]})
	}
	return children, false, nil
}

type table struct {
	engine.PlainParent
	columns []string
	rows    []json.RawMessage
}

func (t *table) Look(n *engine.Node, _ engine.Question) (engine.Appearance, error) {
	// The zero State leaves it to the engine to count the writes.
	return engine.Appearance{Interfaces: []wip.Reference{{Scope: n.Path(), Name: "table"}}}, nil
}

func (t *table) Interface(n *engine.Node, ref wip.Reference, _ *wip.Call) (*interfaces.Definition, token.Token, error) {
	if ref.Name != "table" {
		return nil, token.Token{}, nil
	}
	var fields []wip.Field
	for _, column := range t.columns {
		fields = append(fields, wip.Field{Name: column, Required: true, Type: wip.Type{Kind: wip.KindString}})
	}
	d := &wip.Descriptor{Operations: []wip.Operation{
		{Name: "insert", Parameters: fields, Returns: wip.Returns{Type: wip.Type{Kind: wip.KindUnit}}},
		{Name: "select", Returns: wip.Returns{Type: wip.Type{Kind: wip.KindList, Items: &wip.Type{Kind: wip.KindRecord, Fields: fields}}}},
	}}
	d.Operations[1].SetReadOnly(true)
	invoker := func(i int) interfaces.Invoker { return statement{t, wip.NewSchema(d), d.Operations[i].Name} }
	return interfaces.Define(string(ref.Scope), ref.Name, d, invoker), n.ScopeRef(), nil
}

type statement struct {
	table  *table
	schema *wip.Schema
	name   string
}

func (s statement) String() string { return s.name }

func (s statement) Decode(_ context.Context, arguments []byte, nesting int) (any, error) {
	checked, err := s.schema.Arguments(s.name, arguments, wip.Walk{Nesting: nesting})
	return json.RawMessage(slices.Clone(checked)), err
}

func (s statement) Invoke(_ context.Context, _, args any, b []byte) ([]byte, codec.ResultKind, error) {
	if s.name == "insert" {
		s.table.rows = append(s.table.rows, args.(json.RawMessage))
		return append(b, "null"...), codec.Succeeded, nil
	}
	rows, err := json.Marshal(s.table.rows)
	return append(b, rows...), codec.Succeeded, err
}

func TestASourceWithNoGoTypesGetsValidatorsPoliciesAndConformance(t *testing.T) {
	host := wiphost.New()
	host.Mount("/db", &schema{tables: map[string]*table{
		"cities": {columns: []string{"name", "country"}, rows: []json.RawMessage{}},
		"audit":  {columns: []string{"event"}, rows: []json.RawMessage{}},
	}})
	guests := middleware.Unless(func(role string) bool { return role == "admin" })
	host.Use(middleware.HidePath(guests, "/db/audit"), middleware.ReadOnly(guests))

	stale, err := wiptest.Client(t, host, "admin").Observe(t.Context(), "/db/cities", 0)
	require.NoError(t, err)
	lima := map[string]any{"name": "Lima", "country": "PE"}
	wiptest.Do(t, host, "admin", "/db/cities", "insert", lima)
	assert.Equal(t, wip.CodeValidatorMismatch, wip.CodeOf(stale.Call(t.Context(), "insert", lima, nil)))

	assert.Equal(t, []map[string]any{lima}, wiptest.Call[[]map[string]any](t, host, "guest", "/db/cities", "select", nil))
	wiptest.Refused(t, host, "guest", "/db/cities", "insert", lima, wip.CodePermissionDenied)
	wiptest.Refused(t, host, "guest", "/db/audit", "select", nil, wip.CodeNotFound)
	wiptest.Check(t, host, "admin")
	wiptest.Check(t, host, "guest")
}
