package browse

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/paging"
	"github.com/wipgo/wipgo/wip"
)

// Next returns the parameter X of a paged operation, and the result's next_X.
// That is nil on the last page.
func (r *Result) Next() (parameter string, value jsontext.Value) {
	parameter, paged := r.Interface.Schema.Cursor(r.Operation)
	value = valueOf(r.Fields, wip.NextPrefix+parameter)
	if !paged || value == nil {
		return parameter, nil
	}
	field := r.field(wip.NextPrefix + parameter)
	if string(value) == paging.End(r.Interface.Schema.Resolve(&field.Type).Kind, field.Required) {
		return parameter, nil
	}
	return parameter, value
}

// validArguments returns the arguments as they are sent, or nil if they cannot be.
func (r *Result) validArguments() []Member {
	valid, _ := r.Interface.Schema.Arguments(r.Operation.Name, r.arguments, wip.Walk{Lenient: true})
	return Members(valid)
}

func (r *Result) cursorArgument() jsontext.Value {
	parameter, paged := r.Interface.Schema.Cursor(r.Operation)
	if !paged {
		return nil
	}
	return valueOf(r.validArguments(), parameter)
}

// page pairs a cursor of the operation with the state that the call was made on.
func (r *Result) page(cursor jsontext.Value) seenPage {
	cursor = cursor.Clone()
	_ = cursor.Canonicalize() // the user may have escaped it another way; no cursor stays empty
	return seenPage{Next: digestOf(r.Operation.Name, string(cursor)), State: stateDigest(&r.observed)}
}

// Again repeats a read with one argument changed, on the same state of the Object.
func (r *Result) Again(ctx context.Context, parameter string, value jsontext.Value) (*Result, error) {
	again := &Result{
		Object: r.Object, Interface: r.Interface, Operation: r.Operation, Replaced: r.Replaced, observed: r.observed,
		arguments: Object(append(Without(r.validArguments(), parameter), Member{parameter, value})),
	}
	if !r.Operation.ReadOnly() {
		return again, fmt.Errorf("%s is not read-only, so it is not repeated", jsonio.Show(r.Operation.Name))
	}
	err := again.send(ctx)
	if wip.CodeOf(err) == wip.CodeValidatorMismatch {
		err = &ChangedError{r.Object.Path(), PagesChanged}
	}
	return again, err
}

// Pages yields r and the pages after it. They are all of one state of the
// Object, or the last thing yielded is an error.
func (r *Result) Pages(ctx context.Context) iter.Seq2[*Result, error] {
	return func(yield func(*Result, error) bool) {
		followed := map[digest]bool{}
		for page := r; yield(page, nil); {
			parameter, next := page.Next()
			if next == nil {
				return
			}
			key := digestOf(string(next))
			if followed[key] {
				yield(page, fmt.Errorf("the Host gave the same %s twice, so its pages would never end", jsonio.Show(wip.NextPrefix+parameter)))
				return
			}
			followed[key] = true
			var err error
			page, err = page.Again(ctx, parameter, next)
			if err != nil {
				yield(page, err)
				return
			}
		}
	}
}

var contentNames = []string{"data", "text", "content"}

// ContentField returns the field that holds the text or bytes of an operation's
// result: the one that is named for that, or else the only one. It is "" if the
// result is itself text or bytes.
func ContentField(schema *wip.Schema, op *wip.Operation) (string, error) {
	isContent := func(t *wip.Type) bool { return t.Kind == wip.KindBytes || t.Kind == wip.KindString }
	result, _ := okType(schema, op)
	if isContent(result) {
		return "", nil
	}
	cursor, _ := schema.Cursor(op)
	var candidates []string
	for i, field := range result.Fields {
		if isContent(schema.Resolve(&result.Fields[i].Type)) && field.Name != wip.NextPrefix+cursor {
			candidates = append(candidates, field.Name)
		}
	}
	for _, name := range contentNames {
		if slices.Contains(candidates, name) {
			return name, nil
		}
	}
	if len(candidates) != 1 {
		return "", errors.New("the result is not text or bytes, nor a record with one such field")
	}
	return candidates[0], nil
}

// Content returns the text or the decoded bytes that an "ok" result holds. It is
// nil only if that is an optional field, and is left out.
func (r *Result) Content() ([]byte, error) {
	field, err := ContentField(r.Interface.Schema, r.Operation)
	if err != nil {
		return nil, err
	}
	value, t := r.Payload, r.payloadType
	if t.Kind == wip.KindRecord {
		value, t = valueOf(r.Fields, field), r.fieldType(field)
	}
	if value == nil {
		return nil, nil
	}
	text, err := jsontext.AppendUnquote([]byte{}, value)
	if err != nil || t.Kind == wip.KindString {
		return text, err
	}
	return jsonio.AppendUnbase64([]byte{}, text)
}

// Join returns the pages of one call, which must all be "ok", as one result.
// Their lists are joined. So is their text or bytes, if it is named as content or
// there is no list. Other fields are those of the last page.
func Join(pages []*Result) (*Result, error) {
	last := *pages[len(pages)-1]
	if len(pages) == 1 {
		return &last, nil
	}
	joined := map[string]jsontext.Value{}
	for _, field := range last.payloadType.Fields {
		if last.fieldType(field.Name).Kind != wip.KindList {
			continue
		}
		var items []jsontext.Value
		for _, page := range pages {
			items = append(items, Parts(valueOf(page.Fields, field.Name))...)
		}
		joined[field.Name] = List(items)
	}
	content, err := ContentField(last.Interface.Schema, last.Operation)
	if len(joined) == 0 || slices.Contains(contentNames, content) {
		if err == nil {
			joined[content], err = joinContent(pages, last.fieldType(content).Kind)
		}
		if err != nil {
			return nil, fmt.Errorf("the pages cannot be joined: %w", err)
		}
	}

	var fields []Member
	for _, field := range last.payloadType.Fields {
		value, isJoined := joined[field.Name]
		if !isJoined {
			value = valueOf(last.Fields, field.Name)
		}
		if value != nil {
			fields = append(fields, Member{field.Name, value})
		}
	}
	last.Fields, last.Payload = fields, Object(fields)
	last.Value = last.Wrap(last.Payload)
	return &last, nil
}

func joinContent(pages []*Result, kind wip.Kind) (jsontext.Value, error) {
	var whole []byte
	for _, page := range pages {
		piece, err := page.Content()
		if err != nil {
			return nil, err
		}
		whole = append(whole, piece...)
	}
	if kind == wip.KindBytes {
		return jsonio.AppendBytes(nil, whole), nil
	}
	return json.Marshal(string(whole))
}

// Wrap returns the Value that an "ok" result would have with another Payload.
func (r *Result) Wrap(payload jsontext.Value) jsontext.Value {
	if !r.inUnion {
		return payload
	}
	return Object([]Member{{"$case", jsontext.Value(`"ok"`)}, {"value", payload}})
}
