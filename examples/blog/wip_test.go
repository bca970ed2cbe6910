package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/examples/blog/service"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

const (
	author, reader uint     = 1, 2
	post, draft    wip.Path = "/articles/1", "/articles/2"
	reply, note    wip.Path = "/articles/1/1", "/articles/2/2"
)

var (
	secret  = []byte("a key for tests")
	rewrite = service.ArticleRequest{Title: "Rewritten", Body: "New."}
	remark  = service.CommentRequest{Body: "Well said."}
)

// newBlog has a post with the reader's reply, and a draft with the author's note.
func newBlog(t *testing.T) (*service.Service, *wiphost.Host) {
	t.Helper()
	s := &service.Service{Store: service.NewMemory()}
	for _, name := range []string{"author", "reader"} {
		require.NoError(t, s.Store.SaveUser(t.Context(), &service.User{Name: name, PasswordHash: "hash of " + name}))
	}
	host := newHost(s)
	require.Equal(t, post, wiptest.Call[wip.Path](t, host, author, "/articles", "create", service.ArticleRequest{Title: "Post", Body: "Text."}))
	require.Equal(t, draft, wiptest.Call[wip.Path](t, host, author, "/articles", "create", service.ArticleRequest{Title: "Draft", Body: "Text.", Draft: true}))
	require.Equal(t, reply, wiptest.Call[wip.Path](t, host, reader, post, "comment", remark))
	require.Equal(t, note, wiptest.Call[wip.Path](t, host, author, draft, "comment", remark))
	return s, host
}

func as(t *testing.T, host *wiphost.Host, user uint) wip.Host {
	t.Helper()
	view, err := host.As(user)
	require.NoError(t, err)
	return view
}

func bearer(t *testing.T, user uint) http.Header {
	t.Helper()
	token, err := service.Token(secret, user)
	require.NoError(t, err)
	return http.Header{"Authorization": {"Bearer " + token}}
}

func send(handler http.Handler, header http.Header, method, target, body string) int {
	r, w := httptest.NewRequest(method, target, strings.NewReader(body)), httptest.NewRecorder()
	r.Header = header
	r.Header.Set("Content-Type", "application/json")
	handler.ServeHTTP(w, r)
	return w.Code
}

func editPost(validator wip.Optional) wip.Call {
	return wip.Call{
		Path: post, Interface: wip.Reference{Scope: "/articles", Name: "article"}, Operation: "edit", Validator: validator,
		Arguments: []byte(`{"title":"Mine","body":"Mine.","draft":false}`),
	}
}

func assertCode(t *testing.T, want wip.Code, err error) {
	t.Helper()
	var failure *wip.Failure
	if assert.ErrorAs(t, err, &failure) {
		assert.Equal(t, want, failure.Code)
	}
}

func TestTheHostKeepsTheProtocolBehindJWT(t *testing.T) {
	s, host := newBlog(t)
	e, err := newServer(s, secret)
	require.NoError(t, err)
	wiptest.CheckHandler(t, e, "/wip", bearer(t, author))
	wiptest.CheckHandler(t, e, "/wip", bearer(t, reader))
	wiptest.Signatures(t, host, author, "testdata/signatures.txt")
	assert.Equal(t, http.StatusUnauthorized, send(e, http.Header{}, http.MethodPost, "/wip/v1/observe", `{"path":"/","depth":0}`))
	assert.Equal(t, http.StatusOK, send(e, http.Header{}, http.MethodGet, "/wip/explorer", ""))
}

func TestAnAuthorEditsAndDeletes(t *testing.T) {
	_, host := newBlog(t)
	for _, tc := range []struct {
		user      uint
		path      wip.Path
		arguments any
	}{{reader, reply, service.CommentRequest{Body: "New."}}, {author, post, rewrite}} {
		wiptest.Do(t, host, tc.user, tc.path, "edit", tc.arguments)
		assert.Equal(t, "New.", wiptest.Call[struct{ Body string }](t, host, reader, tc.path, "get", nil, client.Lenient()).Body)
		wiptest.Do(t, host, tc.user, tc.path, "delete", nil)
		wiptest.Refused(t, host, tc.user, tc.path, "get", nil, wip.CodeNotFound)
	}
}

func TestTheServicesRulesHold(t *testing.T) {
	_, host := newBlog(t)
	for name, tc := range map[string]struct {
		user      uint
		path      wip.Path
		operation string
		arguments any
		want      wip.Code
	}{
		"editing another's article":         {reader, post, "edit", rewrite, wip.CodePermissionDenied},
		"deleting another's article":        {reader, post, "delete", nil, wip.CodePermissionDenied},
		"editing another's comment":         {author, reply, "edit", remark, wip.CodePermissionDenied},
		"deleting another's comment":        {author, reply, "delete", nil, wip.CodePermissionDenied},
		"another's draft":                   {reader, draft, "get", nil, wip.CodeNotFound},
		"a comment on another's draft":      {reader, note, "get", nil, wip.CodeNotFound},
		"that comment under a public post":  {reader, "/articles/1/2", "get", nil, wip.CodeNotFound},
		"the service's own validation rule": {reader, post, "comment", service.CommentRequest{Body: " "}, wip.CodeInvalidArguments},
	} {
		t.Run(name, func(t *testing.T) { wiptest.Refused(t, host, tc.user, tc.path, tc.operation, tc.arguments, tc.want) })
	}
}

func TestOnlyItsAuthorFindsADraftListed(t *testing.T) {
	_, host := newBlog(t)
	for user, want := range map[uint][]string{author: {"Post", "Draft"}, reader: {"Post"}} {
		seen, err := as(t, host, user).Observe(t.Context(), "/articles", 1)
		require.NoError(t, err)
		var titles []string
		for _, child := range seen.Children {
			titles = append(titles, child.Object.Description.Value)
		}
		assert.Equal(t, want, titles)
	}
}

func TestAUserIsPublishedAsANameAlone(t *testing.T) {
	_, host := newBlog(t)
	got := wiptest.Call[json.RawMessage](t, host, reader, post, "get", nil)
	assert.Contains(t, string(got), `"author":"author"`)
	assert.NotContains(t, string(got), "hash")
}

func TestAValidatorNoticesAChangeMadeThroughREST(t *testing.T) {
	s, host := newBlog(t)
	e, err := newServer(s, secret)
	require.NoError(t, err)
	view := as(t, host, author)
	seen, err := view.Observe(t.Context(), post, 0)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, send(e, bearer(t, author), http.MethodPut, "/api/articles/1", `{"title":"Post","body":"By REST."}`))

	_, err = view.CallOperation(t.Context(), editPost(seen.Object.Validator))
	assertCode(t, wip.CodeValidatorMismatch, err)
	_, err = view.CallOperation(t.Context(), editPost(wip.Optional{}))
	assertCode(t, wip.CodeValidatorRequired, err)
}

func TestEditsThatSendOneValidatorHaveOneWinner(t *testing.T) {
	_, host := newBlog(t)
	view := as(t, host, author)
	seen, err := view.Observe(t.Context(), post, 0)
	require.NoError(t, err)
	var winners atomic.Int32
	var calls sync.WaitGroup
	for range 32 {
		calls.Go(func() {
			if _, err := view.CallOperation(t.Context(), editPost(seen.Object.Validator)); err == nil {
				winners.Add(1)
			} else {
				assertCode(t, wip.CodeValidatorMismatch, err)
			}
		})
	}
	calls.Wait()
	assert.EqualValues(t, 1, winners.Load())
}

func TestThePrintedEndpointAndTokenWork(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	done := make(chan error, 1)
	go func() { defer out.Close(); done <- run(ctx, "127.0.0.1:0", out) }()
	env := map[string]string{}
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if words := strings.Fields(lines.Text()); words[0] == "export" {
			name, value, _ := strings.Cut(words[1], "=")
			if env[name] = value; words[len(words)-1] == "reader" {
				break
			}
		}
	}
	remote, err := client.HTTP(env["WIP_ENDPOINT"], client.Header("Authorization", "Bearer "+env["WIP_TOKEN"]))
	require.NoError(t, err)
	_, err = remote.Observe(ctx, "/articles", 1)
	require.NoError(t, err)
	stop()
	require.NoError(t, <-done)
}

type userKey struct{}

type greeter struct{}

func (greeter) Who(ctx context.Context) string { name, _ := tree.Caller[string](ctx); return name }

// The guide's section on other routers is copied from here.
func TestAnyRouterTakesTheHandler(t *testing.T) {
	authenticate := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), userKey{}, "reader")))
		})
	}
	host := wiphost.New(wiphost.RequestCaller(func(r *http.Request) any { return r.Context().Value(userKey{}) }))
	host.Expose("/me", &greeter{})
	handler, err := host.Handler()
	require.NoError(t, err)
	mux := http.NewServeMux()
	mux.Handle("/wip/", authenticate(handler))

	server := httptest.NewServer(mux)
	defer server.Close()
	remote, err := client.HTTP(server.URL + "/wip")
	require.NoError(t, err)
	result, err := remote.CallOperation(t.Context(), wip.Call{Path: "/me", Interface: wip.Reference{Scope: "/me", Name: "greeter"}, Operation: "who", Arguments: []byte("{}")})
	require.NoError(t, err)
	assert.JSONEq(t, `"reader"`, string(result.Value))
}
