package wiphost_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A strictText is a second opinion on a body. It rests on encoding/json and
// shares no code with the Host.
type strictText struct {
	tokens    *json.Decoder
	value     any
	nesting   int
	duplicate bool
}

var jsonEscapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

// readStrictly returns nil unless body is JSON in sound Unicode with no duplicate names.
func readStrictly(body []byte) *strictText {
	loneSurrogate := func(match [][]byte) bool { return match[1] != nil }
	if !json.Valid(body) || !utf8.Valid(body) || slices.ContainsFunc(jsonEscapes.FindAllSubmatch(body, -1), loneSurrogate) {
		return nil
	}
	s := &strictText{tokens: json.NewDecoder(bytes.NewReader(body))}
	s.tokens.UseNumber()
	if s.value = s.read(1); s.duplicate {
		return nil
	}
	return s
}

// read keeps no lists, since an envelope has none.
func (s *strictText) read(level int) any {
	token, _ := s.tokens.Token()
	if _, opens := token.(json.Delim); !opens {
		return token
	}
	s.nesting = max(s.nesting, level)
	members := map[string]any{}
	for s.tokens.More() {
		if token == json.Delim('[') {
			s.read(level + 1)
			continue
		}
		name := s.read(level).(string)
		if _, seen := members[name]; seen {
			s.duplicate = true
		}
		members[name] = s.read(level + 1)
	}
	if closing, _ := s.tokens.Token(); closing == json.Delim(']') {
		return nil
	}
	return members
}

type strictRule func(any) bool

// strictObject is closed. A name that ends in "?" is optional.
func strictObject(rules map[string]strictRule) strictRule {
	return func(value any) bool {
		members, ok := value.(map[string]any)
		known := 0
		for name, rule := range rules {
			name, optional := strings.CutSuffix(name, "?")
			member, present := members[name]
			if ok = ok && (present && rule(member) || !present && optional); present {
				known++
			}
		}
		return ok && known == len(members)
	}
}

func strictString(sound func(string) bool) strictRule {
	return func(value any) bool {
		text, ok := value.(string)
		return ok && sound(text)
	}
}

func strictEnvelopes() map[wip.Route]strictRule {
	type rules = map[string]strictRule
	text := strictString(func(string) bool { return true })
	path := strictString(func(p string) bool {
		badName := func(name string) bool { return name == "" || name == "." || name == ".." }
		return p == "/" || strings.HasPrefix(p, "/") && !slices.ContainsFunc(strings.Split(p[1:], "/"), badName)
	})
	validator := strictString(func(v string) bool {
		raw, err := base64.StdEncoding.DecodeString(v)
		return err == nil && base64.StdEncoding.EncodeToString(raw) == v
	})
	reference := strictObject(rules{"scope": path, "name": strictString(func(name string) bool { return name != "" })})
	return map[wip.Route]strictRule{
		wip.RouteObserve: strictObject(rules{"path": path, "depth": func(value any) bool {
			number, _ := value.(json.Number)
			_, err := strconv.ParseUint(string(number), 10, 32)
			return err == nil
		}}),
		wip.RouteFetchInterface: strictObject(rules{"interface": reference}),
		wip.RouteCallOperation: strictObject(rules{
			"target":    strictObject(rules{"path": path, "validator?": validator}),
			"interface": strictObject(rules{"reference": reference, "scope_ref?": text, "validator?": validator}),
			"operation": text,
			"arguments": func(value any) bool { _, ok := value.(map[string]any); return ok },
		}),
	}
}

// requireWellFormedAnswer returns the failure's code, or "" after success.
func requireWellFormedAnswer(t *testing.T, route wip.Route, reply servedReply) wip.Code {
	body := []byte(reply.body)
	require.NotNil(t, readStrictly(body), reply.body)
	require.Equal(t, wire.ContentType, reply.header.Get("Content-Type"))
	if reply.status != http.StatusOK {
		failure, err := wire.ParseFailure(body)
		require.NoError(t, err)
		require.True(t, failure.Code.AllowedOn(route), reply.body)
		require.Equal(t, wire.Status(failure.Code), reply.status)
		require.LessOrEqual(t, len(failure.Message), 4000)
		return failure.Code
	}
	var err error
	switch route {
	case wip.RouteObserve:
		_, err = wire.ParseObservation(body)
	case wip.RouteFetchInterface:
		_, _, err = wire.ParseInterface(body)
	default:
		_, err = wire.ParseResult(body, func([]byte) error { return nil })
	}
	require.NoError(t, err, reply.body)
	return ""
}

func FuzzRequest(f *testing.F) {
	const nesting = 8
	for _, p := range []probe{
		probeObserve("/", 1), probeObserve(`/w9/\ud83c\udf31`, 0), probeObserve("/w1/..", -1), probeObserve(`/\ud800`, 1<<32),
		{body: `{"interface":{"scope":"/","name":"maw"}}`},
		{body: ` {"target":{"validator":"AA==","path":"/a"},"operation":"eat","arguments":{},` +
			`"interface":{"scope_ref":"r","validator":"","reference":{"scope":"/","name":"maw"}}}`},
		probeCall(`/a","validator":"abcd`, "maw", "eat", "{}"),
		probeCall("/locked/x", "warren", "dig", "{}"),
		probeCall("/a", "maw", "eat", `{"text":"\n","count":-1,"number":1e3,"bytes":"AA==","entry":"/a","words":["a"],"unique":[1,2]}`),
		probeCall("/a", "maw", "eat", `{},"arguments":{}`),
		probeCall("/a", "maw", "eat", `{"count":1,"\u0063ount":1}`),
		probeCall("/b", "maw", "eat", `{"a":{"b":1,"b":2}}`),
		probeEat("any", `{"a":[null,true,{"b":1.5}]}`), probeEat("raw", `{"a":1,"a":2}`), probeEat("raw", nestedLists(nesting-1)),
		probeEat("grid", "[[[1],[]]]"), probeEat("map", `[{"key":"a","value":1}]`), probeEat("bulky", `[{"pad":[1]}]`),
	} {
		f.Add([]byte(p.body))
	}
	handler, envelopes := mawHost(f, wiphost.MaxNesting(nesting), wiphost.MaxObjects(20)), strictEnvelopes()

	f.Fuzz(func(t *testing.T, body []byte) {
		strict := readStrictly(body)
		// The call goes twice, since the Host reads one that it has met in another way.
		for _, route := range append(wire.Routes[:], wip.RouteCallOperation) {
			code := requireWellFormedAnswer(t, route, postDirectly(handler, string(route), bytes.NewReader(body)))
			switch {
			case strict == nil && bytes.Count(body, []byte("["))+bytes.Count(body, []byte("{")) > nesting:
				require.Contains(t, []wip.Code{wip.CodeInvalidRequest, wip.CodeResourceLimitExceeded}, code, route)
			case strict != nil && strict.nesting > nesting:
				require.Equal(t, wip.CodeResourceLimitExceeded, code, route)
			case strict == nil || !envelopes[route](strict.value):
				require.Equal(t, wip.CodeInvalidRequest, code, route)
			default:
				require.NotEqual(t, wip.CodeInvalidRequest, code, route)
				require.True(t, code != wip.CodeInternal && code != wip.CodeOperationOutcomeUnknown || strings.Contains(string(body), "broken"), code)
			}
		}
	})
}
