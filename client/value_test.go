package client_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
)

// answering returns an Object whose operation "complete" is op and gives value.
func answering(t *testing.T, op wip.Operation, value string) (*world, *client.Object) {
	w := newWorld()
	op.Name = "complete"
	w.declare(taskRef, one, &wip.Descriptor{Operations: []wip.Operation{op}})
	w.run = func(wip.Call) (wip.Result, error) {
		return wip.Result{Value: []byte(value), Validator: wip.Some(one)}, nil
	}
	return w, observe(t, client.New(w), "/todos/a", 0)
}

func TestArgumentsTakeManyForms(t *testing.T) {
	type args struct {
		DueIn time.Duration
		Tags  []string
	}
	op := wip.Operation{Returns: wip.Returns{Type: wip.Type{Kind: wip.KindUnit}}, Parameters: []wip.Field{
		{Name: "due_in", Type: wip.Type{Kind: wip.KindString}},
		{Name: "tags", Type: wip.Type{Kind: wip.KindList, Items: &wip.Type{Kind: wip.KindString}}},
		{Name: "n", Type: wip.Type{Kind: wip.KindInteger}},
	}}
	const text = `{"due_in":"2s","tags":[]}`
	for _, row := range []struct {
		arguments any
		want      string
	}{
		{nil, `{}`},
		{(*args)(nil), `{}`},
		{args{DueIn: 2 * time.Second}, text},
		{&args{DueIn: 2 * time.Second}, text},
		{map[string]any{"due_in": 2 * time.Second, "tags": []string(nil)}, text},
		{map[string]any{"n": 3.0, "tags": []any{"a"}}, `{"n":3,"tags":["a"]}`},
		{map[string]any{"n": json.Number("3")}, `{"n":3}`},
		{map[string]int{"n": 3}, `{"n":3}`},
		{map[string]any{"due_in": (*string)(nil), "n": new(3)}, `{"n":3}`},
		{text, text},
		{[]byte(text), text},
		{json.RawMessage(text), text},
		{jsontext.Value(text), text},
	} {
		w, task := answering(t, op, "null")
		if assert.NoError(t, task.Call(t.Context(), "complete", row.arguments, nil), "%#v", row.arguments) {
			assert.Equal(t, row.want, string(w.ran[0].Arguments))
		}
	}

	w, task := answering(t, op, "null")
	for _, wrong := range []any{3, []int{1}, `{"n":"3"}`, `{"m":1}`, `{"n":1,"n":1}`, `{},"operation":"x"`, map[string]any{"n": math.NaN()}} {
		requireCode(t, wip.CodeInvalidArguments, task.Call(t.Context(), "complete", wrong, nil))
	}
	unwritable := task.Call(t.Context(), "complete", struct{ N fmt.Stringer }{}, nil)
	assert.ErrorContains(t, unwritable, "use a client.Union")
	assert.Empty(t, wip.CodeOf(unwritable), "no Host would have said so")
	require.ErrorContains(t, task.Call(t.Context(), "complete", nil, args{}), "needs a pointer")
	require.Empty(t, w.ran)
	require.NoError(t, task.Call(t.Context(), "complete", `{"n":"3","tags":null}`, nil, client.Lenient()))
	assert.Equal(t, `{"n":3}`, string(w.ran[0].Arguments))
}

func TestAUnionWithACaseOkIsAValueOrAnError(t *testing.T) {
	integer := wip.Type{Kind: wip.KindInteger}
	op := wip.Operation{Returns: wip.Returns{Type: wip.Type{Kind: wip.KindUnion, Cases: []wip.Case{
		{Name: "ok", Payload: &integer}, {Name: "blocked", Payload: &integer}, {Name: "none"},
	}}}}
	var n int
	_, task := answering(t, op, `{"value":300,"$case":"ok"}`)
	require.NoError(t, task.Call(t.Context(), "complete", nil, &n))
	assert.Equal(t, 300, n)

	var unfit *client.ResultError
	require.ErrorAs(t, task.Call(t.Context(), "complete", nil, new(uint8)), &unfit)
	assert.JSONEq(t, `{"$case":"ok","value":300}`, string(unfit.Value))
	assert.NotErrorIs(t, unfit, client.ErrOutcomeUnknown)

	const blocked = `{"$case":"blocked","value":2}`
	_, task = answering(t, op, blocked)
	for _, result := range []any{&n, nil} {
		var failure *client.DomainFailure
		require.ErrorAs(t, task.Call(t.Context(), "complete", nil, result), &failure)
		assert.EqualError(t, failure, `the operation returned "blocked": 2`)
		require.NoError(t, failure.Decode(&n))
		assert.Equal(t, 2, n)
	}
	for _, whole := range []any{new(client.Union), new(any), new(json.RawMessage), new(jsontext.Value)} {
		require.NoError(t, task.Call(t.Context(), "complete", nil, whole))
		got, err := json.Marshal(whole)
		require.NoError(t, err)
		assert.JSONEq(t, blocked, string(got))
	}
}

func TestAUnionCanBeAField(t *testing.T) {
	fields := []wip.Field{{Name: "shape", Required: true, Type: wip.Type{Kind: wip.KindUnion, Cases: []wip.Case{
		{Name: "circle", Payload: &wip.Type{Kind: wip.KindNumber}}, {Name: "dot"},
	}}}}
	w, task := answering(t, wip.Operation{Parameters: fields, Returns: wip.Returns{Type: wip.Type{Kind: wip.KindRecord, Fields: fields}}},
		`{"shape":{"$case":"dot"}}`)
	circle, err := client.NewUnion("circle", 1.5)
	require.NoError(t, err)
	drawing := struct{ Shape client.Union }{circle}
	require.NoError(t, task.Call(t.Context(), "complete", drawing, &drawing))
	assert.Equal(t, `{"shape":{"$case":"circle","value":1.5}}`, string(w.ran[0].Arguments))
	assert.Equal(t, client.Union{Case: "dot"}, drawing.Shape)
	assert.ErrorContains(t, drawing.Shape.Decode(new(int)), "no payload")
}

func TestAResultThatBreaksItsTypeIsNotHandedOver(t *testing.T) {
	for _, value := range []string{`{"a":1,"a":2}`, `1 2`, ``, "\"\xff\""} {
		_, task := answering(t, wip.Operation{Returns: wip.Returns{Type: wip.Type{Kind: wip.KindJSON}}}, value)
		var result jsontext.Value
		err := task.Call(t.Context(), "complete", nil, &result)
		assert.Equal(t, "invalid_response", classOf(err))
		assert.ErrorIs(t, err, client.ErrOutcomeUnknown)
		assert.Nil(t, result)
	}
}
