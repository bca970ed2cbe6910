package client

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// ErrOutcomeUnknown matches the error of a call that may or may not have had
// its effect: the Host said so, or the call may have been sent and no usable
// answer came. The error matches its cause as well.
var ErrOutcomeUnknown = errors.New("the operation may or may not have run")

// ErrResponseTooLarge is the cause of a [*TransportError] for a response past
// [MaxResponseBytes].
var ErrResponseTooLarge = errors.New("the response is too large")

// ErrNotReadOnly matches the error of a call that [ReadOnly] kept from being sent.
var ErrNotReadOnly = errors.New("is not marked read-only")

// A TransportError says that no answer came from the Host: the network failed,
// the context ended, or something on the way answered in its place.
type TransportError struct {
	Route  wip.Route
	Sent   bool // false only if the request cannot have reached the Host
	Status int  // the HTTP status, if one came
	Err    error
}

// Error names the route and the cause.
func (e *TransportError) Error() string {
	if !e.Sent {
		return fmt.Sprintf("%s was not sent: %v", e.Route, e.Err)
	}
	return fmt.Sprintf("no answer to %s: %v", e.Route, e.Err)
}

// Unwrap returns the cause.
func (e *TransportError) Unwrap() error { return e.Err }

// An InvalidResponseError says that the Host's answer breaks the protocol.
type InvalidResponseError struct {
	Route wip.Route
	Err   error
}

// Error names the route and the breach.
func (e *InvalidResponseError) Error() string {
	return fmt.Sprintf("invalid response to %s: %s", e.Route, textview.Escape(wire.Message(e.Err.Error())))
}

// Unwrap returns the breach.
func (e *InvalidResponseError) Unwrap() error { return e.Err }

// An AmbiguousError says that a name fits several of an Object's Interfaces.
// [Via] chooses one.
type AmbiguousError struct {
	Name       string
	Interfaces []wip.Reference
}

// Error lists the Interfaces.
func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%s is ambiguous; choose one of the Interfaces %s", jsonio.Show(e.Name), listReferences(e.Interfaces))
}

func listReferences(refs []wip.Reference) string {
	if len(refs) == 0 {
		return "none"
	}
	shown := make([]string, len(refs))
	for i, ref := range refs {
		shown[i] = textview.Reference(ref)
	}
	return jsonio.Clip(strings.Join(shown, ", "), 1000)
}

// A ResultError says that an operation ran and returned a valid result, which
// does not fit the Go value that was given for it.
type ResultError struct {
	Value jsontext.Value
	Err   error
}

// Error says what does not fit.
func (e *ResultError) Error() string {
	return "the operation ran, but its result does not fit: " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *ResultError) Unwrap() error { return e.Err }

// refuse returns the failure that the Host would answer to a request that is
// therefore not sent.
func refuse(code wip.Code, format string, args ...any) error {
	return &wip.Failure{Code: code, Message: wire.Message(fmt.Sprintf(format, args...))}
}

// checkFailure returns the failure, if the route allows it.
func checkFailure(route wip.Route, failure *wip.Failure) error {
	if !failure.Code.AllowedOn(route) {
		return &InvalidResponseError{route, fmt.Errorf("this route cannot fail with %s", jsonio.Show(failure.Code))}
	}
	return failure
}

// markUnknownOutcome marks the error of a call that may have had its effect.
func markUnknownOutcome(err error) error {
	transport, _ := errors.AsType[*TransportError](err)
	code := wip.CodeOf(err)
	unsent := transport != nil && !transport.Sent
	refused := transport == nil && code != "" && code != wip.CodeOperationOutcomeUnknown
	if unsent || refused {
		return err
	}
	return fmt.Errorf("%w: %w", ErrOutcomeUnknown, err)
}
