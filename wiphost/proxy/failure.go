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

// wantsCredentials tells of an upstream's 401 or 403. The protocol has no code for
// that, so the explorer knows these words, and asks for a token.
const wantsCredentials = "wants other credentials than the proxy sent"

// explain turns an error of the upstream into a failure for
// the caller if nothing was changed, and otherwise an error for the log alone.
// No cause stays wrapped, or the Host could map a lost answer to a refusal.
func (r *request) explain(err error) error {
	failure, failed := errors.AsType[*wip.Failure](err)
	unknown := errors.Is(err, client.ErrOutcomeUnknown)
	late := r.route != wip.RouteCallOperation && ended(r.ctx) // whatever the upstream made of that
	if failed && !unknown && !late && failure.Code != wip.CodeInternal && failure.Code != wip.CodeInvalidRequest {
		// A call's not_found may be the operation's own, which has its own words.
		if what, ok := advice[failure.Code]; ok && (failure.Code != wip.CodeNotFound || r.route != wip.RouteCallOperation) {
			return r.failure(failure.Code, what)
		}
		return r.failure(failure.Code, "says: "+r.conceal(failure.Message, r.addresses()...))
	}
	cause := r.conceal(err.Error())
	_, invalid := errors.AsType[*client.InvalidResponseError](err)
	transport, _ := errors.AsType[*client.TransportError](err)
	code, what := wip.CodeInternal, "is unavailable"
	switch {
	case unknown, late && ended(r.outer): // the Host names its own time limit
		return errors.New(cause)
	case late:
	case errors.Is(err, client.ErrResponseTooLarge):
		code, what = wip.CodeResourceLimitExceeded, "answered with more than the proxy's limit on responses; ask for less"
	case errors.Is(err, wip.ErrUnsupportedFormat):
		what = "has a Descriptor in a format that the proxy does not know"
	case transport != nil && (transport.Status == http.StatusUnauthorized || transport.Status == http.StatusForbidden):
		what = wantsCredentials
	case invalid:
		what = "gave an answer that breaks the protocol"
	case failed:
		what = "failed"
	}
	return fmt.Errorf("%w: %s", r.failure(code, what), cause)
}

// unpicked is the error of a request for which the application gave no Host.
func (r *request) unpicked(err error) error {
	refusal, refused := errors.AsType[*wip.Refusal](err)
	if err == nil || refused && (refusal.Code == wip.CodeNotFound || refusal.Code == wip.CodePermissionDenied) {
		if r.route == wip.RouteFetchInterface {
			return r.failure(wip.CodeInterfaceNotFound, advice[wip.CodeInterfaceNotFound])
		}
		return r.failure(wip.CodeNotFound, advice[wip.CodeNotFound])
	}
	return fmt.Errorf("%w: %s", r.failure(wip.CodeInternal, "is unavailable"), err.Error())
}

// credentials returns what the request had that may be secret, whole and in words.
func (r *request) credentials() []string {
	values := slices.Clone(r.options.fixed)
	for name, sent := range r.header {
		if name != "Via" && name != waitHeader {
			values = append(values, sent...)
		}
	}
	for _, value := range values {
		if words := strings.Fields(value); len(words) > 0 {
			values = append(values, words[len(words)-1]) // the token after its scheme
		}
	}
	if r.endpoint != nil && r.endpoint.User != nil {
		password, _ := r.endpoint.User.Password()
		basic := base64.StdEncoding.EncodeToString([]byte(r.endpoint.User.Username() + ":" + password))
		values = append(values, r.endpoint.User.String(), cmp.Or(password, r.endpoint.User.Username()), basic)
	}
	return values
}

// addresses returns the ways to write where the upstream is. A bare name such as
// "todo" is left out, being as likely an ordinary word.
func (r *request) addresses() []string {
	if r.endpoint == nil {
		return nil
	}
	host := r.endpoint.Host
	all := []string{r.endpoint.Scheme + "://" + host + strings.TrimRight(r.endpoint.Path, "/"), r.endpoint.Scheme + "://" + host}
	for _, name := range []string{host, r.endpoint.Hostname()} {
		if strings.ContainsAny(name, ".:") {
			all = append(all, name)
		}
	}
	return all
}

// conceal takes the request's credentials, and more, out of text that the upstream
// may have echoed them in. Strangers read it, so short ones go even inside words.
func (r *request) conceal(text string, more ...string) string {
	const shortest = 4 // less is no secret, and would be found in every message
	tooShort := func(secret string) bool { return len(secret) < shortest }
	credentials := slices.DeleteFunc(r.credentials(), tooShort)
	text = redact.Text(text, credentials)
	secrets := slices.DeleteFunc(append(credentials, more...), tooShort)
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, redact.Mark)
	}
	return text
}
