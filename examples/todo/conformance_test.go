package main

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wiphost/wiptest"
)

func TestTheHostConformsAndKeepsItsSignaturesForBothRoles(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		r := start(t, source)
		done := r.editor.add("done, and so not listed")
		r.editor.do(done, "complete", nil)
		r.editor.dependOn(r.editor.add("public"), r.editor.addPrivate("private"))
		e, err := newEcho(r.db, testTokens, unlogged)
		require.NoError(t, err)
		for role, token := range testTokens {
			wiptest.CheckHandler(t, e, "/wip", http.Header{"Authorization": {"Bearer " + token}}, done)
			wiptest.Signatures(t, newHost(r.db, unlogged), role, "testdata/signatures-"+string(role)+".txt")
		}
	})
}
