package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client/conformance"
	"github.com/wipgo/wipgo/wip"
)

// tampered breaks a sound Host by changing what goes in or comes out.
type tampered struct {
	route           wip.Route // all, if empty
	head            func(*http.Request)
	request, answer func(string) string
	response        func(*httptest.ResponseRecorder)
}

func rewriting(pattern, with string) func(string) string {
	re := regexp.MustCompile(pattern)
	return func(body string) string { return re.ReplaceAllString(body, with) }
}

func (c tampered) around(sound http.Handler) http.Handler {
	return onRoute(c.route, func(w http.ResponseWriter, r *http.Request) {
		if c.head != nil {
			c.head(r)
		}
		if c.request != nil {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(strings.NewReader(c.request(string(body))))
		}
		recorded := httptest.NewRecorder()
		sound.ServeHTTP(recorded, r)
		body := recorded.Body.String()
		if c.answer != nil {
			body = c.answer(body)
		}
		if c.response != nil {
			c.response(recorded)
		}
		maps.Copy(w.Header(), recorded.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(recorded.Code)
		_, _ = io.WriteString(w, body)
	}, sound)
}

func TestCheckPassesASoundHostAndRunsNothing(t *testing.T) {
	shop := newTeaShop()
	got := terminalAt(t, tampered{}.around(teaHandler(t, shop))).wip("check", "--calls")
	assert.Zero(t, got.status)
	assert.Regexp(t, `^ok: 5 Objects, 3 Interfaces, \d+ requests, \d+ calls\n$`, got.stdout+got.stderr)
	assert.Zero(t, shop.runs.Load())
}

func TestCheckSendsNothingToCallOperationUnasked(t *testing.T) {
	sound := teaHandler(t, newTeaShop())
	got := terminalAt(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NotContains(t, r.URL.Path, "call_operation")
		sound.ServeHTTP(w, r)
	})).wip("check")
	assert.Zero(t, got.status)
	assert.Contains(t, got.stdout, "no calls")
}

func TestCheckCatchesHostsThatAreEachBrokenInOneWay(t *testing.T) {
	const observe, fetch, call = wip.RouteObserve, wip.RouteFetchInterface, wip.RouteCallOperation
	var fetches atomic.Int64
	status := func(from, to int) func(*httptest.ResponseRecorder) {
		return func(r *httptest.ResponseRecorder) {
			if r.Code == from {
				r.Code = to
			}
		}
	}
	for name, c := range map[string]struct {
		tampered
		want string
	}{
		"takes any method":       {tampered{head: func(r *http.Request) { r.Method = http.MethodPost }}, "http: .*GET: want status 405"},
		"ignores a query":        {tampered{head: func(r *http.Request) { r.URL.RawQuery = "" }}, "http: .*query string: want status 404"},
		"takes any Content-Type": {tampered{head: func(r *http.Request) { r.Header.Set("Content-Type", "application/json") }}, "http: .*want status 415"},
		"ignores Accept":         {tampered{head: func(r *http.Request) { r.Header.Del("Accept") }}, "http: .*want status 406"},
		"sends no Allow":         {tampered{response: func(r *httptest.ResponseRecorder) { r.Header().Del("Allow") }}, "http: .*want Allow: POST"},
		"has a wrong status":     {tampered{response: status(412, 409)}, "http: .*validator_mismatch came with status 409"},
		"succeeds with 201":      {tampered{route: fetch, response: status(200, 201)}, "http: .*success came with status 201"},
		"sends no charset": {tampered{response: func(r *httptest.ResponseRecorder) { r.Header().Set("Content-Type", "application/json") }},
			"http: .*success has Content-Type"},

		"ignores unknown members": {tampered{route: observe, request: rewriting(`^\{"wip-check[^,]*,`, "{")}, "envelope: .*an unknown member: want invalid_request, got success"},
		"cleans paths":            {tampered{route: observe, request: rewriting(`(\w)/"`, `$1"`)}, "envelope: .*trailing slash"},
		"takes loose base64":      {tampered{route: call, request: rewriting(`"validator":"QQ"`, `"validator":"QQ=="`)}, "envelope: .*without padding"},
		"writes null for absent":  {tampered{route: observe, answer: rewriting(`"name":"shop","interfaces"`, `"name":"shop","description":null,"interfaces"`)}, "envelope: .*malformed"},
		"denies an observation":   {tampered{route: observe, answer: rewriting(`"not_found"`, `"permission_denied"`)}, "envelope: .*observe cannot fail with"},

		"leaves out empty children": {tampered{route: observe, answer: rewriting(`,"children":\[\]`, "")}, "observation: .*children are left out"},
		"ignores depth 0":           {tampered{route: observe, request: rewriting(`"depth":0,"path":"/"}$`, `"depth":1,"path":"/"}`)}, "observation: .*past the depth"},
		"lists a ghost":             {tampered{route: observe, request: rewriting(`/shop/grey"`, `/shop/gone"`)}, "observation: /shop/grey: its parent lists it"},
		"decodes paths":             {tampered{route: observe, request: rewriting(`"/%73hop"`, `"/shop"`)}, `observation: .*is named "shop"`},
		"lists a foreign scope":     {tampered{route: observe, answer: rewriting(`"scope":"/"`, `"scope":"/shop"`)}, "observation: .*nor an ancestor's"},
		"shares a ref": {tampered{route: observe, answer: rewriting(`("name":"(?:both|green)",[^\]]*\])(,"ref":"[^"]*")?`, `$1,"ref":"one"`)},
			"ref: /shop/green: it has the ref of /both"},
		"has a wrong scope_ref": {tampered{route: fetch, answer: rewriting(`"scope_ref":"`, `"scope_ref":"x`)}, "ref: .*its scope_ref is not"},

		"loses an Interface": {tampered{route: fetch, request: rewriting(`"twin"`, `"gone"`)}, "interface: /::twin: /both lists it, but"},
		"has a dangling type": {tampered{route: fetch, answer: rewriting(`\{"kind":"boolean"\}`, `{"kind":"named","name":"Missing"}`)},
			"interface: .*Descriptor is invalid.*Missing"},
		"drifts under one validator": {tampered{route: fetch, answer: func(body string) string {
			return strings.Replace(body, "What to call it", fmt.Sprint(fetches.Add(1)), 1)
		}}, "interface: .*changed under the same validator"},

		"ignores Object validators":    {tampered{route: call, request: rewriting(`("path":"[^"]*"),"validator":"\w{8,}"`, "$1")}, "order: .*want validator_mismatch"},
		"ignores scope_ref":            {tampered{route: call, request: rewriting(`,"scope_ref":"[^"]*"`, "")}, "order: .*wrong scope_ref"},
		"ignores Interface validators": {tampered{route: call, request: rewriting(`,"validator":"\w{8,}"\},"operation"`, `},"operation"`)}, "order: .*want interface_validator_mismatch"},
		"reads arguments too early": {tampered{route: call, answer: rewriting(`"operation_not_found"`, `"invalid_arguments"`), response: status(404, 422)},
			"order: .*want operation_not_found, got invalid_arguments"},

		"ignores unknown arguments": {tampered{route: call, request: rewriting(`"arguments":\{"wip-check[^:]*:1,?`, `"arguments":{`)}, "arguments: .*an unknown argument: want invalid_arguments, got success"},
		"converts strings":          {tampered{route: call, request: rewriting(`"count":"1"`, `"count":1`)}, "arguments: .*a string for an integer"},
		"takes 1.0":                 {tampered{route: call, request: rewriting(`"count":1\.0`, `"count":1`)}, "arguments: .*1.0 for an integer"},
		"takes null as absent":      {tampered{route: call, request: rewriting(`"count":null,`, "")}, "arguments: .*null for an optional argument"},
		"fills in what is missing":  {tampered{route: call, request: rewriting(`"arguments":\{\}`, `"arguments":{"title":""}`)}, "arguments: .*a required argument left out"},
		"folds names":               {tampered{route: call, request: rewriting(`"TITLE"`, `"title"`)}, "arguments: .*in capitals"},
	} {
		t.Run(name, func(t *testing.T) {
			got := terminalAt(t, c.around(teaHandler(t, newTeaShop()))).wip("check", "--calls")
			assert.Equal(t, exitFailed, got.status)
			assert.Regexp(t, "(?m)^BREACH "+c.want, got.stdout)
			assert.Empty(t, got.stderr)
		})
	}
}

func TestCheckShortensALongReportButNotItsJSON(t *testing.T) {
	shop := newTeaShop()
	for i := range 48 {
		shop.shelf[fmt.Sprint("tea", i)] = &tea{}
	}
	term := terminalAt(t, tampered{route: wip.RouteObserve, answer: rewriting(`^(\{"object":\{"name":"(tea|gre).*),"children":\[\]`, "$1")}.around(teaHandler(t, shop)))
	assert.Contains(t, term.wip("check").stdout, "BREACH observation: 30 more, which --json lists\n50 breaches: ")
	var report struct{ Breaches []conformance.Finding }
	require.NoError(t, json.Unmarshal([]byte(term.wip("check", "--json").stdout), &report))
	assert.Len(t, report.Breaches, 50)
}
