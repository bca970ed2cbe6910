package wire

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

const (
	repeatNesting = 5
	knownMiddle   = `,"interface":{"reference":{"name":"n","scope":"/"}},"operation":"o"`
	knownTarget   = `{"path":"/a","validator":"abcd"}`
)

func sortedCall(arguments, middle, target string) string {
	return `{"arguments":` + arguments + middle + `,"target":` + target + "}"
}

// judged returns the request as the Host goes on with it, or nil if the Host
// refuses it. The arguments are checked by whoever takes them.
func judged(q *Request, err error) *Request {
	if err != nil || q.Arguments != nil && jsonio.Inspect(q.Arguments, repeatNesting-1) != nil {
		return nil
	}
	q.Arguments = []byte(strings.TrimSpace(string(q.Arguments)))
	return q
}

// requireAgreement reports whether body is a well-formed call.
func requireAgreement(t *testing.T, repeats *Repeats, body string) (accepted bool) {
	for _, route := range Routes {
		var plain, repeated Request
		err := plain.Parse(route, []byte(body), repeatNesting)
		if err == nil {
			err = plain.Check(route)
		}
		want := judged(&plain, err)
		require.Equal(t, want, judged(&repeated, repeats.Parse(&repeated, route, []byte(body), repeatNesting)), "%s %s", route, body)
		accepted = want != nil
	}
	return accepted
}

// confusingCalls joins parts, sound and unsound, that look like each other's boundaries.
func confusingCalls() (calls []string) {
	arguments := []string{
		`{}`, `{} `, `{"a":1}`, `{"a":1,"a":2}`, `{"a":[[[[]]]]}`, `{"a":`, `{"a":"`, `{},"arguments":{}`, `{},"operation":"p"`, `[]`,
		`{},"target":` + knownTarget, `{"a":1` + knownMiddle + `}`, `{"a":1` + knownMiddle + `,"target":` + knownTarget + `}`,
		`{"a":"` + strings.Repeat("x", 2000) + `"}`,
	}
	middles := []string{
		knownMiddle, knownMiddle + " ", knownMiddle + knownMiddle, "", `,"interface":{"reference":{"name":"n","scope":"/"}}`,
		`,"interface":{"reference":{"name":"n","scope":"/"},"scope_ref":"r","validator":"AA=="},"operation":"p"`,
		`,"interface":{"reference":{"name":"","scope":"/"}},"operation":"o"`,
		`,"operation":"q","interface":{"reference":{"name":"n","scope":"/"}}`,
		`,"interface":{"reference":{"name":"n","scope":"/"}},"operation":",\"target\":{"`,
	}
	targets := []string{
		knownTarget, knownTarget + " ", knownTarget + `,"operation":"r","x":{}`, knownTarget + `,"target":` + knownTarget,
		`{"path":"/a"}`, `{"path":"/b","validator":"abcd"}`, `{"path":"a","validator":"abcd"}`, `{"validator":"abcd","path":"/a"}`,
		`{"validator":"abcd","path":"/a","validator":"abcd"}`, `{"path":"/a,\"validator\":\"abcd"}`, `{"path":"/a,"validator":"abcd"}`,
	}
	for _, validator := range []string{"", "WXYZwxyz", "abc", "ab==", "AA==", "ab[]", "ab@`", `\u0061bcd`, `ab\n`, "ab\xc1\xe1"} {
		targets = append(targets, `{"path":"/a","validator":"`+validator+`"}`)
	}
	for _, a := range arguments {
		for _, m := range middles {
			for _, target := range targets {
				calls = append(calls, sortedCall(a, m, target))
			}
		}
	}
	return calls
}

func TestRepeatsAgreeWithThePlainParseWhateverCameBefore(t *testing.T) {
	calls, random, accepted := confusingCalls(), rand.New(rand.NewPCG(1, 2)), 0
	for range 3 {
		repeats := new(Repeats)
		for _, i := range append(random.Perm(len(calls)), random.Perm(len(calls))...) {
			if requireAgreement(t, repeats, calls[i]) {
				accepted++
			}
		}
	}
	assert.Greater(t, accepted, 1000)
}

func TestWhatRepeatsRememberDoesNotPointIntoABody(t *testing.T) {
	repeats, call := new(Repeats), sortedCall("{}", knownMiddle, knownTarget)
	body := []byte(call)
	require.NoError(t, repeats.Parse(new(Request), wip.RouteCallOperation, body, repeatNesting))
	clear(body)
	assert.True(t, requireAgreement(t, repeats, call))
}

func TestARepeatedCallIsReadWithoutAllocating(t *testing.T) {
	repeats, body := new(Repeats), []byte(sortedCall("{}", knownMiddle, knownTarget))
	q := new(Request)
	assert.Zero(t, testing.AllocsPerRun(10, func() { _ = repeats.Parse(q, wip.RouteCallOperation, body, repeatNesting) }))
	assert.Equal(t, wip.Some("abcd"), q.Validator)
}

func FuzzRepeats(f *testing.F) {
	known := sortedCall("{}", knownMiddle, knownTarget)
	for i, call := range confusingCalls() {
		if i%97 == 0 {
			f.Add(known, call)
			f.Add(call, known)
		}
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		repeats := new(Repeats)
		for _, body := range []string{first, second, known, first, second} {
			requireAgreement(t, repeats, body)
		}
	})
}
