package main

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEndpointIsReadAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]string{
		"":                                   defaultEndpoint,
		"localhost:9/wip/":                   "http://localhost:9/wip",
		"127.0.0.1:9/wip/v1/observe":         "http://127.0.0.1:9/wip",
		"[::1]:9/wip/v1/call_operation/":     "http://[::1]:9/wip",
		":9/wip":                             "http://127.0.0.1:9/wip",
		"example.com/api/v1":                 "https://example.com/api/v1",
		"localhost.example.com:9":            "https://localhost.example.com:9",
		"\"HTTP://example.com/a%2Fb\"\r\n":   "http://example.com/a%2Fb",
		"https://me:hunter2@example.com/wip": "https://example.com/wip",
		"ftp://me:hunter2@example.com":       "",
		"http:/example.com/wip":              "",
		"example.com/wip?token=hunter2":      "",
	} {
		g := &globals{getenv: func(string) string { return typed }}
		newRootCommand(g)
		got, err := g.endpoint()
		assert.Equal(t, want, got, typed)
		if want == "" {
			require.ErrorAs(t, err, new(usageError))
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}

func TestCredentialsAreReadAsPeoplePasteThem(t *testing.T) {
	sound := teaHandler(t, newTeaShop())
	sent := make(chan []string, 1)
	term := terminalAt(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent <- r.Header["Authorization"]
		sound.ServeHTTP(w, r)
	}))
	for _, token := range []string{"t0k", "t0k\r\n", "Bearer t0k", " bearer  t0k\n", "Authorization: Bearer t0k", `"t0k"`, "\ufefft0k"} {
		term.env["WIP_TOKEN"] = token
		require.Zero(t, term.wip("tree").status)
		assert.Equal(t, []string{"Bearer t0k"}, <-sent, "%q", token)
	}
	require.Zero(t, term.wip("tree", "-H", "authorization:Token a,b").status)
	assert.Equal(t, []string{"Token a,b"}, <-sent)
	require.Zero(t, term.wip("tree", "-e", strings.Replace(term.env["WIP_ENDPOINT"], "//", "//me:pw@", 1)).status)
	assert.Equal(t, []string{"Basic bWU6cHc="}, <-sent)
}

func TestCredentialsAreNeverPrinted(t *testing.T) {
	secret := "hunter2" + strings.Repeat("x", 300)
	for _, status := range []int{http.StatusUnauthorized, http.StatusBadGateway} {
		term := terminalAt(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, "bad "+r.Header.Get("Authorization")+r.Header.Get("X-Api-Key"), status)
		}))
		for _, c := range []struct {
			token string
			args  []string
		}{
			{secret, []string{"tree"}},
			{"hunter2", []string{"check", "--json"}},
			{secret + "\nmore", []string{"tree"}},
			{"", []string{"tree", "-H", "X-Api-Key: " + secret}},
			{"", []string{"tree", "-H", "Bearer " + secret}},
			{"", []string{"call", "/a", "b", "-H", "Authorization:", secret}},
			{"", []string{"-H", "Authorization:", secret, "tree"}},
			{"", []string{"tree", "-e", strings.Replace(term.env["WIP_ENDPOINT"], "//", "//me:"+secret+"@", 1)}},
		} {
			term.env["WIP_TOKEN"] = c.token
			got := term.wip(c.args...)
			assert.NotZero(t, got.status)
			assert.NotContains(t, got.stdout+got.stderr, "hunter2", "%q", c.args)
		}
	}
}

func TestAShortSecretIsRedactedOnlyAsAWord(t *testing.T) {
	g := &globals{getenv: func(name string) string { return map[string]string{"WIP_TOKEN": "a"}[name] }}
	newRootCommand(g)
	assert.Equal(t, "bad Bearer [redacted].", g.redact("bad Bearer a."))
}

func TestTroubleOnTheWayIsSaidPlainly(t *testing.T) {
	answering := func(status int) string {
		return terminalAt(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })).env["WIP_ENDPOINT"]
	}
	plain, locked := answering(http.StatusNotFound), answering(http.StatusUnauthorized)
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, c := range []struct{ endpoint, token, want string }{
		{gone.URL, "", `cannot reach .*\nIs the Host running there\? --endpoint`},
		{locked, "", `wants credentials \(HTTP 401 Unauthorized\)\nSet WIP_TOKEN`},
		{locked, "old", `did not accept the credentials .*\n.*expired`},
		{plain, "", `no WIP Host answers at .*\n.*before /v1/observe`},
		{strings.Replace(plain, "http", "https", 1), "", `does not speak HTTPS\n.*http://`},
		{untrusted.URL, "", `cannot trust`},
	} {
		for _, args := range [][]string{{"tree"}, {"call", "/a", "b"}, {"check"}} {
			got := terminal{env: map[string]string{"WIP_ENDPOINT": c.endpoint, "WIP_TOKEN": c.token}}.wip(args...)
			assert.Equal(t, exitFailed, got.status)
			assert.Regexp(t, c.want, got.stderr)
		}
	}
}

func TestAnEndpointGivenAsAnArgumentIsNotRepeated(t *testing.T) {
	for _, command := range []string{"explore", "mcp"} {
		var output strings.Builder
		status := run(t.Context(), []string{command, "http://me:hunter2@127.0.0.1/wip"},
			process{stdout: &output, stderr: &output, getenv: func(string) string { return "" }})
		assert.Equal(t, exitUsage, status)
		assert.Contains(t, output.String(), "give the endpoint with -e")
		assert.NotContains(t, output.String(), "hunter2")
	}
}
