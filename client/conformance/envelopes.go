package conformance

import (
	"fmt"
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// An invalidSample is JSON, or nearly, with exactly one thing wrong.
type invalidSample struct{ what, json string }

var (
	badPaths = []invalidSample{
		{"an empty path", `""`},
		{"a path without its leading slash", `"` + absent + `"`},
		{"a path with a trailing slash", `"/` + absent + `/"`},
		{"a path with an empty segment", `"//` + absent + `"`},
		{"a path with a . segment", `"/./` + absent + `"`},
		{"a path with a .. segment", `"/` + absent + `/../` + absent + `"`},
	}
	badBase64 = []invalidSample{
		{"base64 without padding", `"QQ"`},
		{"base64 that is not canonical", `"QR=="`},
		{"base64 with a line break", `"QQ==\n"`},
		{"base64 in the URL alphabet", `"-_-_"`},
	}
	badText = []invalidSample{
		{"text that is not UTF-8", "\"/\xff\""},
		{"a lone surrogate", `"/\ud800"`},
	}
	badDepths = []invalidSample{
		{"a negative depth", `-1`},
		{"a fraction for depth", `0.5`},
		{"a string for depth", `"0"`},
		{"null for depth", `null`},
		{"a depth past 32 bits", `4294967296`},
	}
	badReferences = []invalidSample{
		{"a reference as one string", `"/::` + absent + `"`},
		{"a reference with an empty name", `{"scope":"/","name":""}`},
		{"a reference without a scope", `{"name":"` + absent + `"}`},
		{"a reference with an unknown member", `{"scope":"/","name":"` + absent + `","` + absent + `":1}`},
	}
	badArguments = []invalidSample{
		{"a list for arguments", `[]`},
		{"null for arguments", `null`},
		{"a duplicate argument", `{"a":1,"a":1}`},
		{"a duplicate member inside an argument", `{"a":[{"b":1,"b":1}]}`},
	}
)

// within puts each invalidSample in the place of the one "%s" in outer.
func within(outer string, lists ...[]invalidSample) (all []invalidSample) {
	for _, list := range lists {
		for _, m := range list {
			all = append(all, invalidSample{m.what, strings.Replace(outer, "%s", m.json, 1)})
		}
	}
	return all
}

// malformedCall names an operation that is not there, so no parser is lax enough
// to make it run.
func malformedCall(target, iface, arguments string) string {
	return fmt.Sprintf(`{"target":{"path":%s},"interface":{"reference":%s},"operation":%q,"arguments":%s}`, target, iface, absent, arguments)
}

func malformedRequests(s sample) []invalidSample {
	body := string(s.body)
	first, _, _ := strings.Cut(body[1:], ":")
	all := []invalidSample{
		{"an empty body", ""},
		{"a body that is cut short", body[:len(body)-1]},
		{"a list for a body", "[" + body + "]"},
		{"a body with no members", "{}"},
		{"data after the body", body + "{}"},
		{"a byte order mark", "\ufeff" + body},
		{"an unknown member", `{"` + absent + `":1,` + body[1:]},
		{"duplicate members", body[:len(body)-1] + "," + body[1:]},
		{"a member's name in capitals", strings.Replace(body, first, strings.ToUpper(first), 1)},
	}
	const path, reference = `"/"`, `{"scope":"/","name":"` + absent + `"}`
	null := []invalidSample{{"null for an optional member", "null"}}
	add := func(outer string, lists ...[]invalidSample) { all = append(all, within(outer, lists...)...) }
	switch s.route {
	case wip.RouteObserve:
		add(`{"path":%s,"depth":0}`, badPaths, badText)
		add(`{"path":"/","depth":%s}`, badDepths)
		all = append(all, invalidSample{"no depth", `{"path":"/"}`})
	case wip.RouteFetchInterface:
		add(`{"interface":%s}`, badReferences)
		add(`{"interface":{"scope":%s,"name":"`+absent+`"}}`, badPaths, badText)
	case wip.RouteCallOperation:
		add(malformedCall("%s", reference, "{}"), badPaths)
		add(malformedCall(path+`,"validator":%s`, reference, "{}"), badBase64, null)
		add(malformedCall(path, "%s", "{}"), badReferences)
		add(malformedCall(path, reference+`,"validator":%s`, "{}"), badBase64, null)
		add(malformedCall(path, reference+`,"scope_ref":%s`, "{}"), null)
		add(malformedCall(path, reference, "%s"), badArguments)
		add(malformedCall(path, reference, `{"a":%s}`), badText)
	}
	return all
}

func (r *remote) checkEnvelopes() {
	for _, sound := range r.samples() {
		malformed := malformedRequests(sound)
		inParallel(len(malformed), func(i int) {
			_, err := r.exchange(request{route: sound.route, body: []byte(malformed[i].json)})
			r.expect(RuleEnvelope, string(sound.route), malformed[i].what, err, wip.CodeInvalidRequest)
		})
	}
	// Every other request has its members sorted, no white space and no needless escape.
	path := jsonio.AppendLabel(nil, string(r.visited[0].path))
	_, err := r.exchange(request{route: wip.RouteObserve, body: fmt.Appendf(nil, ` { "path" : "\/%s ,`+"\r\n\t"+`"d\u0065pth" : 0 }`+"\n", path[2:])})
	r.expect(RuleEnvelope, string(wip.RouteObserve), "members in another order, with white space and escapes", err)
}
