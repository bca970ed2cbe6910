package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTokensAreReadAsPeopleSaveThem(t *testing.T) {
	for _, tc := range []struct {
		editor, viewer string
		want           tokens
		err            string
	}{
		{want: tokens{}},
		{editor: "e", want: tokens{editor: "e"}},
		{viewer: "v", want: tokens{viewer: "v"}},
		{editor: "e\n", viewer: " v\r\n", want: tokens{editor: "e", viewer: "v"}},
		{editor: "same", viewer: "same\n", err: "are equal"},
		{editor: "\n", err: "TODO_EDITOR_TOKEN"},
		{viewer: "two\nlines", err: "TODO_VIEWER_TOKEN"},
		{editor: `""`, err: "has quotes around it"},
		{viewer: "'v'\n", err: "has quotes around it"},
		{editor: "\ufeffe", err: "printable ASCII"},
	} {
		got, err := readTokens(func(name string) string {
			return map[string]string{"TODO_EDITOR_TOKEN": tc.editor, "TODO_VIEWER_TOKEN": tc.viewer}[name]
		})
		assert.Equal(t, tc.want, got)
		if tc.err != "" {
			assert.ErrorContains(t, err, tc.err)
		}
	}
}

func TestOneTokenIsEnoughToShutOthersOut(t *testing.T) {
	db := start(t, emptySQLite(t)).db
	for _, r := range []role{editor, viewer} {
		e, err := newEcho(db, tokens{r: "token"}, unlogged)
		require.NoError(t, err)
		server := httptest.NewServer(e)
		defer server.Close()
		for _, authorization := range []string{"", "Bearer", "Bearer  ", "Bearer toke", "Bearer TOKEN", "Basic token", "token"} {
			status, header := statusOf(t, http.MethodPost, server.URL+"/wip/v1/observe", authorization)
			assert.Equal(t, http.StatusUnauthorized, status, authorization)
			assert.Equal(t, "Bearer", header.Get("WWW-Authenticate"))
		}
		status, _ := statusOf(t, http.MethodPost, server.URL+"/wip/v1/observe", "bearer token")
		assert.Equal(t, http.StatusOK, status)
	}
}

// Nothing is bound here.
func TestOnlyLoopbackIsServedWithoutTokens(t *testing.T) {
	for addr, loopback := range map[string]bool{
		"127.0.0.1:0": true, "[::1]:0": true, "localhost:0": true,
		":0": false, "": false, "0.0.0.0:0": false, "[::]:0": false, "192.0.2.1:0": false,
	} {
		_, err := chooseAddress(addr, nil)
		if loopback {
			assert.NoError(t, err, addr)
		} else {
			assert.ErrorContains(t, err, "TODO_EDITOR_TOKEN", addr)
		}
		_, err = chooseAddress(addr, testTokens)
		assert.NoError(t, err, addr)
	}
	_, err := chooseAddress("8080", nil)
	assert.ErrorContains(t, err, "HOST:PORT")
}

func TestTheGreetingHasAnAddressToCallAndNoToken(t *testing.T) {
	text := greeting(net.TCPAddr{IP: net.IPv6unspecified, Port: 9}, testTokens)
	assert.Contains(t, text, "'http://127.0.0.1:9/wip/v1/observe'")
	assert.NotContains(t, text, testTokens[editor])
	assert.Contains(t, greeting(net.TCPAddr{IP: net.IPv6loopback, Port: 9}, nil), "http://[::1]:9/wip\n")
}
