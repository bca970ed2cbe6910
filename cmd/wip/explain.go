package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

var adviceOnChange = map[browse.Change]string{
	browse.ObjectChanged:    "Nothing ran. Read or inspect it again and check that the call is still right, or pass --force.",
	browse.SignatureChanged: "Nothing ran. Inspect it again and check that the call is still right, or pass --force.",
	browse.PagesChanged:     "Start again from the first page or piece.",
	browse.SnapshotLost:     "Nothing ran. Read or inspect it again, or pass --force.",
}

// explain returns what went wrong in plain words, and what to do about it. A
// Host's text stays on one line, so that it cannot pass for the command's own.
func (g *globals) explain(cmd *cobra.Command, err error) (message, advice string) {
	message = err.Error()
	if failure, ok := errors.AsType[*wip.Failure](err); ok {
		message = textview.Escape(message)
		if failure.Code == wip.CodeValidatorMismatch || failure.Code == wip.CodeInterfaceValidatorMismatch {
			advice = "It changed just before the call, and nothing ran. Look at it again before you repeat the call."
		}
	} else if changed, ok := errors.AsType[*browse.ChangedError](err); ok {
		message = textview.Escape(string(wip.CodeValidatorMismatch) + ": " + message)
		advice = adviceOnChange[changed.Change]
	} else if transport, ok := errors.AsType[*client.TransportError](err); ok {
		message, advice = g.explainTransport(transport)
		message = textview.Escape(message)
	}
	if ctx := cmd.Context(); ctx != nil && ctx.Err() != nil {
		message, advice = "interrupted", ""
	}
	if advised, ok := errors.AsType[advisedError](err); ok {
		advice = advised.advice
	} else if errors.As(err, new(usageError)) {
		advice = fmt.Sprintf("See '%s --help'.", cmd.CommandPath())
	}
	if errors.Is(err, client.ErrOutcomeUnknown) {
		if unknown := client.ErrOutcomeUnknown.Error(); !strings.Contains(message, unknown) {
			message = unknown + ": " + message
		}
		advice = "Look at the Object before you repeat the call.\n" + advice
	}
	return message, advice
}

func (g *globals) explainTransport(e *client.TransportError) (message, advice string) {
	endpoint, _ := g.endpoint() // a request was made, so it is valid
	cause := e.Err
	if request, ok := errors.AsType[*url.Error](cause); ok {
		cause = request.Err
	}
	if op, ok := errors.AsType[*net.OpError](cause); ok {
		cause = op.Err
	}
	const elsewhere = "--endpoint or WIP_ENDPOINT names another."
	switch {
	case e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden:
		status := fmt.Sprintf("HTTP %d %s", e.Status, http.StatusText(e.Status))
		if len(g.secrets()) == 0 {
			return fmt.Sprintf("%s wants credentials (%s)", endpoint, status),
				"Set WIP_TOKEN to a bearer token, or add a header with -H 'Name: value'."
		}
		return fmt.Sprintf("%s did not accept the credentials (%s)", endpoint, status),
			"Check that WIP_TOKEN or the -H header is meant for this Host, and has not expired."
	case e.Status == http.StatusNotFound || e.Status == http.StatusMethodNotAllowed:
		return fmt.Sprintf("no WIP Host answers at %s (HTTP %d)", endpoint, e.Status),
			"The endpoint is the URL before /v1/observe, such as " + defaultEndpoint + "."
	case errors.Is(cause, client.ErrResponseTooLarge):
		return cause.Error(), "Ask for less."
	case errors.Is(cause, http.ErrSchemeMismatch):
		return fmt.Sprintf("%s does not speak HTTPS", endpoint), "For plain HTTP, start the endpoint with http://."
	case errors.As(cause, new(*tls.CertificateVerificationError)):
		return fmt.Sprintf("cannot trust %s: %v", endpoint, cause), "Check the name. If the Host has a private certificate authority, give its certificate with --cacert FILE."
	case !e.Sent:
		return fmt.Sprintf("cannot reach %s: %v", endpoint, cause), "Is the Host running there? " + elsewhere
	case os.IsTimeout(e.Err):
		return fmt.Sprintf("%s did not answer %s within %v", endpoint, e.Route, g.timeout), "--timeout waits longer."
	}
	return fmt.Sprintf("no answer to %s from %s: %v", e.Route, endpoint, cause), ""
}
