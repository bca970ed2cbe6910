package redact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/redact"
)

func TestSecretsThatStartAlikeAreEachTakenOutWhole(t *testing.T) {
	const header = "eyJhbGciOiJIUzI1NiJ9."
	secrets := []string{header + "service-claims.service-signature", header + "caller.signature"}
	assert.Equal(t, "[redacted] and [redacted]", redact.Text(secrets[0]+" and "+secrets[1], secrets))
	assert.Equal(t, "cut: [redacted]…", redact.Text("cut: "+header+"caller.sig…", secrets))
}
