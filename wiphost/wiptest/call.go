package wiptest

import (
	"errors"
	"testing"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

func as(t testing.TB, host *wiphost.Host, caller any) wip.Host {
	t.Helper()
	view, err := host.As(caller)
	if err != nil {
		t.Fatalf("the Host's set-up has mistakes:\n%v", err)
	}
	return view
}

// Client returns a Client that acts as caller, for a test that holds on to what
// it observed.
func Client(t testing.TB, host *wiphost.Host, caller any) *client.Client {
	t.Helper()
	return client.New(as(t, host, caller))
}

// Try observes path as caller, calls the operation there and returns its result.
// Arguments, result and error are those of [client.Object.Call].
func Try[R any](t testing.TB, host *wiphost.Host, caller any, path wip.Path, operation string, arguments any, opts ...client.CallOption) (R, error) {
	t.Helper()
	var result R
	err := call(t, host, caller, path, operation, arguments, &result, opts)
	return result, err
}

// Call is [Try] for a call that must succeed; any error ends the test.
func Call[R any](t testing.TB, host *wiphost.Host, caller any, path wip.Path, operation string, arguments any, opts ...client.CallOption) R {
	t.Helper()
	result, err := Try[R](t, host, caller, path, operation, arguments, opts...)
	if err != nil {
		t.Fatalf("%s on %s as %v: %v", operation, path, caller, err)
	}
	return result
}

// Do is [Call] for a call whose result does not matter. Another case than "ok"
// of a union that has one ends the test too.
func Do(t testing.TB, host *wiphost.Host, caller any, path wip.Path, operation string, arguments any, opts ...client.CallOption) {
	t.Helper()
	if err := call(t, host, caller, path, operation, arguments, nil, opts); err != nil {
		t.Fatalf("%s on %s as %v: %v", operation, path, caller, err)
	}
}

// Refused makes a call that must fail with the code want, and returns the
// failure's message. Any other outcome ends the test.
func Refused(t testing.TB, host *wiphost.Host, caller any, path wip.Path, operation string, arguments any, want wip.Code, opts ...client.CallOption) string {
	t.Helper()
	err := call(t, host, caller, path, operation, arguments, nil, opts)
	if failure, ok := errors.AsType[*wip.Failure](err); ok && failure.Code == want {
		return failure.Message
	}
	got := "success"
	if err != nil {
		got = err.Error()
	}
	t.Fatalf("%s on %s as %v: want %s, got %s", operation, path, caller, want, got)
	return ""
}

func call(t testing.TB, host *wiphost.Host, caller any, path wip.Path, operation string, arguments, result any, opts []client.CallOption) error {
	t.Helper()
	object, err := Client(t, host, caller).Observe(t.Context(), path, 0)
	if err != nil {
		return err
	}
	return object.Call(t.Context(), operation, arguments, result, opts...)
}
