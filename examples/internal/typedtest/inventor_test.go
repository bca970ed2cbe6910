package typedtest

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// oddNames are keywords, names that the generated code uses itself, names that
// become the same identifier, and names that are no identifier at all.
var oddNames = slices.Concat(
	strings.Fields(`type func range map string error nil class default delete new function await yield static void never any
		object Object constructor then toString __proto__ prototype Promise Record Symbol Error Failure Patch Unit Json wip client
		binding ctx args options page items pages Case Value MarshalJSON marshal_json init main _ set clear ok password
		id ID Id user_id userId user-id a A a2 A2 list list_pages ListArgs NewAClient AClient cursor next_cursor $case value`),
	[]string{"", " ", "-", "a,b", "a b", "a,omitempty", "'a'", "1st", "名前", "é", "ß", "ǅ", "ⸯ", "٣", "🍵", "%d", "%!"},
	escapes,
)

// escapes try to end a comment or a string. Each would then break the build, or the program as it starts.
var escapes = []string{
	"*/ throw 1; /*", "**//", "\nfunc init() { panic(1) }\n", "\r}", "\u2028throw 1", "\u2029}", "\"; throw 1; \"", "` + 1 + `", "${1}", `\`, `\"`,
	"\x00", "\x1b[2J", "\ufeff", "\u202e", "+build ignore", "\n+build ignore\n\n", "go:build ignore", "\n//go:embed gone\n", "@ts-expect-error",
	"\n@ts-expect-error", strings.Repeat("long ", 19) + "+build ignore",
}

// An inventor makes random Descriptors, and values of their types.
type inventor struct {
	*rand.Rand
	declared []wip.TypeDecl
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// names returns up to most different ones.
func (v *inventor) names(most int) (names []string) {
	for _, i := range v.Perm(len(oddNames))[:v.IntN(most+1)] {
		names = append(names, oddNames[i])
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (v *inventor) doc() *wip.Doc {
	if v.IntN(3) == 0 {
		return nil
	}
	return &wip.Doc{Summary: pick(v.Rand, escapes), Details: wip.Some(pick(v.Rand, escapes) + pick(v.Rand, oddNames))}
}

func (v *inventor) fields(depth int) (fields []wip.Field) {
	for _, name := range v.names(5) {
		fields = append(fields, wip.Field{Name: name, Required: v.IntN(2) == 0, Documentation: v.doc(), Type: v.anyType(depth)})
	}
	return fields
}

// cases adds to those that are given.
func (v *inventor) cases(kind wip.Kind, depth int, cases ...wip.Case) wip.Type {
	for _, name := range v.names(4) {
		c := wip.Case{Name: name, Documentation: v.doc()}
		if kind == wip.KindUnion && v.IntN(3) > 0 {
			c.Payload = new(v.anyType(depth))
		}
		if !slices.ContainsFunc(cases, func(c wip.Case) bool { return c.Name == name }) {
			cases = append(cases, c)
		}
	}
	return wip.Type{Kind: kind, Cases: cases}
}

var scalars = []wip.Kind{wip.KindUnit, wip.KindBoolean, wip.KindInteger, wip.KindNumber, wip.KindString, wip.KindBytes, wip.KindJSON, wip.KindEntry}

func (v *inventor) anyType(depth int) wip.Type {
	switch choice := v.IntN(10); {
	case choice == 0 && len(v.declared) > 0:
		return wip.Type{Kind: wip.KindNamed, Name: pick(v.Rand, v.declared).Name}
	case depth == 0 || choice < 4:
		return wip.Type{Kind: pick(v.Rand, scalars)}
	case choice == 4:
		return wip.Type{Kind: wip.KindList, Items: new(v.anyType(depth - 1))}
	case choice == 5:
		return v.cases(wip.KindEnum, 0)
	case choice == 6:
		return v.cases(wip.KindUnion, depth-1)
	case choice == 7:
		return wip.Type{Kind: wip.KindUnion, Cases: []wip.Case{{Name: "clear"}, {Name: "set", Payload: new(v.anyType(depth - 1))}}}
	}
	return wip.Type{Kind: wip.KindRecord, Fields: v.fields(depth - 1)}
}

func (v *inventor) operation(name string) wip.Operation {
	op := wip.Operation{Name: name, Documentation: v.doc(), Parameters: v.fields(1), Returns: wip.Returns{Documentation: v.doc(), Type: v.anyType(2)}}
	if v.IntN(2) == 0 { // paged, or nearly
		cursor := wip.Field{Name: "from", Required: v.IntN(2) == 0, Type: v.anyType(0)}
		next := wip.Field{Name: "next_from", Required: v.IntN(2) == 0, Type: pick(v.Rand, []wip.Type{cursor.Type, cursor.Type, v.anyType(1)})}
		list := wip.Field{Name: pick(v.Rand, oddNames), Required: v.IntN(2) == 0, Type: wip.Type{Kind: wip.KindList, Items: new(v.anyType(1))}}
		op.Parameters, op.Returns.Type = append(op.Parameters, cursor), wip.Type{Kind: wip.KindRecord, Fields: []wip.Field{list, next}}
	}
	if v.IntN(2) == 0 {
		op.Returns.Type = v.cases(wip.KindUnion, 1, wip.Case{Name: "ok", Payload: pick(v.Rand, []*wip.Type{nil, new(op.Returns.Type), new(op.Returns.Type)})})
	}
	return op
}

func (v *inventor) descriptor() *wip.Descriptor {
	v.declared = nil
	for _, name := range v.names(8) {
		v.declared = append(v.declared, wip.TypeDecl{Name: name, Documentation: v.doc(), Definition: v.anyType(3)})
	}
	d := &wip.Descriptor{Documentation: v.doc(), Types: v.declared}
	for _, name := range v.names(5) {
		d.Operations = append(d.Operations, v.operation(name))
	}
	return d
}

// value returns a value of t, if t has any: an enum without cases has none.
func (v *inventor) value(schema *wip.Schema, t *wip.Type) (_ any, exists bool) {
	switch t = schema.Resolve(t); t.Kind {
	case wip.KindList:
		list := []any{}
		for range v.IntN(3) {
			if item, exists := v.value(schema, t.Items); exists {
				list = append(list, item)
			}
		}
		return list, true
	case wip.KindRecord:
		record := map[string]any{}
		for _, f := range t.Fields {
			member, exists := v.value(schema, &f.Type)
			if !exists && f.Required {
				return nil, false
			}
			if exists && (f.Required || v.IntN(4) > 0) {
				record[f.Name] = member
			}
		}
		return record, true
	case wip.KindEnum, wip.KindUnion:
		if len(t.Cases) == 0 {
			return nil, false
		}
		c := pick(v.Rand, t.Cases)
		if t.Kind == wip.KindEnum {
			return c.Name, true
		}
		if c.Payload == nil {
			return map[string]any{"$case": c.Name}, true
		}
		payload, exists := v.value(schema, c.Payload)
		return map[string]any{"$case": c.Name, "value": payload}, exists
	}
	// The first of each is what a careless client would take for "left out".
	return pick(v.Rand, map[wip.Kind][]any{
		wip.KindUnit: {nil}, wip.KindBoolean: {false, true}, wip.KindInteger: {0, -(1<<53 - 1)}, wip.KindNumber: {0, 0.1},
		wip.KindString: {"", pick(v.Rand, oddNames)}, wip.KindBytes: {"", "AP8="}, wip.KindEntry: {"/", "/a b"},
		wip.KindJSON: {nil, map[string]any{"__proto__": []any{json.Number("12345678901234567890")}}},
	}[t.Kind]), true
}
