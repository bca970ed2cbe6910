package modeltest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

// A referee is the Host as one caller sees it, with every answer held to the
// model. It takes and gives the paths of the way that it stands before.
type referee struct {
	*game
	caller string
	next   wip.Host
}

// A meaning is what the model says that a ref or a validator stands for.
type meaning struct {
	of   string // what it is, and where it was given
	text string
}

// learn holds that within one place tokens and meanings pair off.
func (g *game) learn(of, text string, token wip.Optional) {
	require.Equal(g.t, text != "", token.Present, "%s: is there one?", of)
	if !token.Present {
		return
	}
	if known, ok := g.meanings[token.Value]; ok {
		require.Equal(g.t, known, text, "%s stands for two things", of)
	}
	if known, ok := g.tokens[meaning{of, text}]; ok {
		require.Equal(g.t, known, token.Value, "%s has changed, and %s has not", of, text)
	}
	g.meanings[token.Value], g.tokens[meaning{of, text}] = text, token.Value
}

// A validator has two spellings. Observations show the first. A call answers with
// the second while its caller's description of the Object is out of date.
type spelling string

const first, second spelling = "first", "second"

// spelled holds that a validator's text is only ever one of its spellings.
func (g *game) spelled(token wip.Optional, as spelling) {
	if !token.Present {
		return
	}
	if known, ok := g.spellings[token.Value]; ok {
		require.Equal(g.t, known, as, "one text is both spellings of a validator")
	}
	g.spellings[token.Value] = as
}

func (g *game) meaningOf(token wip.Optional) wip.Optional {
	if token.Value = g.meanings[token.Value]; token.Value == "" {
		token.Value = "nothing"
	}
	return token
}

func codeOf(err error) wip.Code {
	if failure, ok := errors.AsType[*wip.Failure](err); ok {
		return failure.Code
	}
	if err != nil {
		return wip.Code("no answer: " + err.Error())
	}
	return ""
}

func (r referee) expect(route wip.Route, want wip.Code, err error) {
	require.Equal(r.t, want, codeOf(err), "%s by the %s: %v", route, r.caller, err)
	r.tally[strings.TrimSpace(fmt.Sprint(route, " ", want))]++
}

func (r referee) Observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	got, err := r.next.Observe(ctx, path, depth)
	if r.find(r.caller, r.inner(path)) == nil {
		r.expect(wip.RouteObserve, wip.CodeNotFound, err)
	} else {
		r.expect(wip.RouteObserve, "", err)
		r.compare(r.inner(path), depth, got)
	}
	return got, err
}

func (r referee) compare(path wip.Path, depth uint32, got wip.Observation) {
	want := r.find(r.caller, path)
	require.Equal(r.t, r.outer(path).Name(), got.Object.Name)
	require.Equal(r.t, want.description, got.Object.Description.Value, path)
	var interfaces []wip.Reference
	for _, ref := range got.Object.Interfaces {
		interfaces = append(interfaces, wip.Reference{Scope: r.inner(ref.Scope), Name: ref.Name})
	}
	require.Equal(r.t, want.interfaces, interfaces, path)
	r.learn("the ref at "+string(path), want.ref, got.Object.Ref)
	r.learn("the validator at "+string(path), want.validator, got.Object.Validator)
	r.spelled(got.Object.Validator, first)
	r.owners[signature(got.Object)] = want.thing
	r.sightings[path] = append(r.sightings[path], sighting{got.Object.Validator, want.thing})

	if require.Equal(r.t, depth > 0, got.Children != nil, path); depth == 0 {
		return
	}
	var names, listed []string
	for _, name := range []string{"a", "b", "x", "y"} {
		if r.find(r.caller, path.Child(name)) != nil {
			names = append(names, name)
		}
	}
	for _, child := range got.Children {
		listed = append(listed, child.Object.Name)
	}
	require.ElementsMatch(r.t, names, listed, path)
	for _, child := range got.Children {
		r.compare(path.Child(child.Object.Name), depth-1, child)
	}
}

// signature is all by which a client can tell which thing an Object is.
func signature(o wip.Object) string {
	if o.Ref.Present {
		return o.Ref.Value
	}
	return strings.TrimSuffix(o.Description.Value, "renamed")
}

func (r referee) FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	got, err := r.next.FetchInterface(ctx, ref)
	ref.Scope = r.inner(ref.Scope)
	want := r.fetch(r.caller, ref)
	if want == nil {
		r.expect(wip.RouteFetchInterface, wip.CodeInterfaceNotFound, err)
		return got, err
	}
	r.expect(wip.RouteFetchInterface, "", err)
	var operations []string
	for _, op := range got.Descriptor.Operations {
		operations = append(operations, op.Name)
		require.Equal(r.t, slices.Contains(readOnlyNames, op.Name), op.ReadOnly(), "is %s marked as read-only?", op.Name)
	}
	require.Equal(r.t, slices.Sorted(slices.Values(want.operations)), slices.Sorted(slices.Values(operations)))
	r.learn("the ref at "+string(ref.Scope), want.scopeRef, got.ScopeRef)
	r.learn(fmt.Sprint("the validator of ", ref), want.validator, got.Validator)
	r.fetches[ref] = append(r.fetches[ref], got)
	r.justFetched = got
	return got, nil
}

func (r referee) CallOperation(ctx context.Context, sent wip.Call) (wip.Result, error) {
	call := sent
	call.Path, call.Interface.Scope = r.inner(sent.Path), r.inner(sent.Interface.Scope)
	call.Validator, call.ScopeRef, call.InterfaceValidator = r.meaningOf(sent.Validator), r.meaningOf(sent.ScopeRef), r.meaningOf(sent.InterfaceValidator)
	var want wip.Code
	var before *object
	var runs []*thing
	if faults := r.faults(r.caller, call); len(faults) > 0 {
		want = r.reported(faults)
	} else {
		before = r.find(r.caller, call.Path)
		want, runs = r.outcome(r.caller, call.Path, call.Operation), []*thing{before.thing}
		r.tally["ran "+call.Operation]++
		r.tally[strings.TrimSpace(fmt.Sprint(call.Operation, " gave ", want))]++
		r.tally[fmt.Sprint("ran on ", before.thing.kind, " under ", before.mount.guard)]++
	}
	state, requests := r.state(), r.upstreamRequests
	r.ran = nil

	got, err := r.next.CallOperation(ctx, sent)

	r.expect(wip.RouteCallOperation, want, err)
	require.True(r.t, slices.Equal(runs, r.ran), "it ran on %d things, or on another", len(r.ran))
	if before != nil && r.prefix != "" && r.usesLastFetch(sent) {
		require.Equal(r.t, 1, r.upstreamRequests-requests, "the proxy has the Descriptor, and needs one request")
		r.tally["one request"]++
	}
	r.justFetched = wip.Interface{}
	if err != nil {
		if want != wip.CodeOperationOutcomeUnknown {
			require.Equal(r.t, state, r.state(), "%s had an effect", want)
		}
		return got, err
	}
	require.JSONEq(r.t, r.result(r.caller, before.thing, sent.Path, call.Operation), string(got.Value))
	r.judgeValidator(sent, before, got.Validator)
	return got, nil
}

// usesLastFetch reports whether the call names the Interface as it has just been fetched.
func (r referee) usesLastFetch(sent wip.Call) bool {
	fetched := r.justFetched
	return sent.Interface == fetched.Reference && sent.InterfaceValidator == fetched.Validator && sent.ScopeRef == fetched.ScopeRef
}

// judgeValidator holds the validator in a call's answer. Before is the Object that it ran on.
func (r referee) judgeValidator(sent wip.Call, before *object, got wip.Optional) {
	path := r.inner(sent.Path)
	rolledBack := sent.Operation == "decline" && before.thing.kind.inDatabase()
	if rolledBack && !sent.Validator.Present && !got.Present {
		return // nobody had asked for the validator
	}
	after := r.find(r.caller, path)
	if after == nil || after.thing != before.thing || !slices.Equal(after.interfaces, before.interfaces) {
		require.False(r.t, got.Present, "the Object is gone, or lists other Interfaces")
		return
	}
	of, as := "the validator at "+string(path), first
	if after.description != before.description || r.spellings[sent.Validator.Value] == second {
		of, as = "the second spelling of "+of, second
	}
	r.learn(of, after.validator, got)
	r.spelled(got, as)
	if got.Present {
		r.sightings[path] = append(r.sightings[path], sighting{got, after.thing})
	}
	if r.spellings[sent.Validator.Value] == second {
		r.tally["second spelling accepted"]++
	}
}

// reported returns the fault that is reported. A proxy cannot know which validators
// its upstream requires, so what it finds itself comes before those.
func (r referee) reported(faults []wip.Code) wip.Code {
	for _, code := range faults {
		upstreams := code == wip.CodeValidatorRequired || code == wip.CodeInterfaceValidatorRequired || code == wip.CodePermissionDenied
		if r.prefix == "" || !upstreams {
			return code
		}
	}
	return faults[0]
}
