package proxy

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/redact"
	"github.com/wipgo/wipgo/wip"
)

func (m *mounted) failure(code wip.Code, what string) *wip.Failure {
	return &wip.Failure{Code: code, Message: "the Host at " + jsonio.Show(m.at) + " " + what}
}

// advice stands in for the upstream's words where those would name its own paths.
var advice = map[wip.Code]string{
	wip.CodeNotFound:                   "has no such Object",
	wip.CodeInterfaceNotFound:          "has no such Interface",
	wip.CodeValidatorMismatch:          "finds that the Object is not as it was observed; observe it again",
	wip.CodeInterfaceMismatch:          "finds that the Object or the Interface's scope has changed; observe it and fetch the Interface again",
	wip.CodeInterfaceValidatorMismatch: "finds that the Interface is not as it was fetched; fetch it again",
}

// explain turns an error of the upstream into what the tree wants: a failure for
// the caller if nothing was changed, and otherwise an error for the log alone.
// No cause stays wrapped, or the Host could map a lost answer to a refusal.
func (h *hop) explain(err error) error {
	failure, failed := errors.AsType[*wip.Failure](err)
	unknown := errors.Is(err, client.ErrOutcomeUnknown)
	late := h.route != wip.RouteCallOperation && ended(h.ctx) // whatever the upstream made of that
	if failed && !unknown && !late && failure.Code != wip.CodeInternal && failure.Code != wip.CodeInvalidRequest {
		// A call's Object has just been observed, so it is the operation that finds nothing.
		if what, ok := advice[failure.Code]; ok && (failure.Code != wip.CodeNotFound || h.route != wip.RouteCallOperation) {
			return h.failure(failure.Code, what)
		}
		return h.failure(failure.Code, "says: "+h.conceal(failure.Message, h.addresses()...))
	}
	cause := h.conceal(err.Error())
	_, invalid := errors.AsType[*client.InvalidResponseError](err)
	transport, _ := errors.AsType[*client.TransportError](err)
	code, what := wip.CodeInternal, "is unavailable"
	switch {
	case unknown, late && ended(h.outer): // the Host names its own time limit
		return errors.New(cause)
	case late:
	case errors.Is(err, client.ErrResponseTooLarge):
		code, what = wip.CodeResourceLimitExceeded, "answered with more than the proxy's limit on responses; ask for less"
	case errors.Is(err, wip.ErrUnsupportedFormat):
		what = "has a Descriptor in a format that the proxy does not know"
	case transport != nil && (transport.Status == http.StatusUnauthorized || transport.Status == http.StatusForbidden):
		what = "wants other credentials than the proxy sent"
	case invalid:
		what = "gave an answer that breaks the protocol"
	case failed:
		what = "failed"
	}
	return fmt.Errorf("%w: %s", h.failure(code, what), cause)
}

// unpicked is the error of a request for which the application gave no Host.
func (h *hop) unpicked(err error) error {
	if r, ok := errors.AsType[*wip.Refusal](err); ok && (r.Code == wip.CodeNotFound || r.Code == wip.CodePermissionDenied) || err == nil {
		if h.route == wip.RouteFetchInterface {
			return h.failure(wip.CodeInterfaceNotFound, advice[wip.CodeInterfaceNotFound])
		}
		return h.failure(wip.CodeNotFound, advice[wip.CodeNotFound])
	}
	return fmt.Errorf("%w: %s", h.failure(wip.CodeInternal, "is unavailable"), err.Error())
}

// credentials returns what the request had that may be secret, whole and in words.
func (h *hop) credentials() []string {
	values := slices.Clone(h.options.fixed)
	for name, sent := range h.header {
		if name != "Via" && name != waitHeader {
			values = append(values, sent...)
		}
	}
	for _, value := range values {
		if words := strings.Fields(value); len(words) > 0 {
			values = append(values, words[len(words)-1]) // the token after its scheme
		}
	}
	if h.endpoint != nil && h.endpoint.User != nil {
		password, _ := h.endpoint.User.Password()
		basic := base64.StdEncoding.EncodeToString([]byte(h.endpoint.User.Username() + ":" + password))
		values = append(values, h.endpoint.User.String(), cmp.Or(password, h.endpoint.User.Username()), basic)
	}
	return values
}

// addresses returns the ways to write where the upstream is. A bare name such as
// "todo" is left out, being as likely an ordinary word.
func (h *hop) addresses() []string {
	if h.endpoint == nil {
		return nil
	}
	host := h.endpoint.Host
	all := []string{h.endpoint.Scheme + "://" + host + strings.TrimRight(h.endpoint.Path, "/"), h.endpoint.Scheme + "://" + host}
	for _, name := range []string{host, h.endpoint.Hostname()} {
		if strings.ContainsAny(name, ".:") {
			all = append(all, name)
		}
	}
	return all
}

// conceal takes the request's credentials, and more, out of text that the upstream
// may have echoed them in. Strangers read it, so short ones go even inside words.
func (h *hop) conceal(text string, more ...string) string {
	const shortest = 4 // less is no secret, and would be found in every message
	tooShort := func(secret string) bool { return len(secret) < shortest }
	credentials := slices.DeleteFunc(h.credentials(), tooShort)
	text = redact.Text(text, credentials)
	secrets := slices.DeleteFunc(append(credentials, more...), tooShort)
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, redact.Mark)
	}
	return text
}
