package wipproto

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"connectrpc.com/connect"
	connectv2 "connectrpc.com/connect/v2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/wipgo/wipgo/wip"
)

// A call is one RPC on its way through the interceptors. It counts the runs of
// the service's method, since only those say what an error may promise.
type call struct {
	ctx  serverContext
	info grpc.UnaryServerInfo

	// An interceptor may run the method twice, or in a goroutine that it stops waiting for.
	mu              sync.Mutex
	started, failed int
	ended           bool
}

func (c *call) start(ctx context.Context, server any, fullMethod string) {
	c.ctx.Context, c.ctx.fullMethod = ctx, fullMethod
	c.info = grpc.UnaryServerInfo{Server: server, FullMethod: fullMethod}
}

// intercept runs handler inside the interceptors, of which the first is outermost.
func (c *call) intercept(interceptors []grpc.UnaryServerInterceptor, request any, handler grpc.UnaryHandler) (any, error) {
	for i := len(interceptors) - 1; i >= 0; i-- {
		interceptor, inner := interceptors[i], handler
		handler = func(ctx context.Context, request any) (any, error) {
			return interceptor(ctx, request, &c.info, inner)
		}
	}
	return handler(&c.ctx, request)
}

// count runs the service's method, unless the caller has already been told that
// nothing changed. A run that panics has started, and has not failed.
func (c *call) count(method func() (any, error)) (any, error) {
	c.mu.Lock()
	if c.ended {
		c.mu.Unlock()
		return nil, status.Error(codes.Canceled, "the call has been answered")
	}
	c.started++
	c.mu.Unlock()
	response, err := method()
	if err != nil {
		c.mu.Lock()
		c.failed++
		c.mu.Unlock()
	}
	return response, err
}

// classify turns the error of a call into a refusal where it may promise that
// nothing changed. NotFound is what the status of that name becomes.
func (c *call) classify(err error, notFound wip.Code) error {
	c.mu.Lock()
	c.ended = true
	neverRan, onlyFailed := c.started == 0, c.started == c.failed
	c.mu.Unlock()
	if !onlyFailed {
		// Only the text is kept, so that nothing finds a refusal or a domain failure in it.
		return errors.New("an interceptor failed, and the method may have done its work: " + err.Error())
	}
	code, message := statusOf(err)
	named := fmt.Sprintf("%v: %s", code, message)
	switch {
	case code == codes.InvalidArgument:
		return refuse(wip.CodeInvalidArguments, message, err)
	case code == codes.OutOfRange || code == codes.AlreadyExists || code == codes.FailedPrecondition:
		return refuse(wip.CodeInvalidArguments, named, err)
	case code == codes.NotFound:
		return refuse(notFound, named, err)
	case code == codes.PermissionDenied:
		return refuse(wip.CodePermissionDenied, message, err)
	case code == codes.Unauthenticated:
		return refuse(wip.CodePermissionDenied, named, err)
	case code == codes.Unimplemented:
		return refuse(wip.CodeInternal, named, err)
	case code == codes.ResourceExhausted && neverRan:
		// From a method it may be a disk that filled up halfway. From an interceptor it is a rate limit.
		return refuse(wip.CodeResourceLimitExceeded, message, err)
	case neverRan && !isRefusal(err):
		return wip.NoEffect(err)
	}
	return err
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[*wip.Refusal](err)
	return ok
}

// statusOf returns the status that err is or wraps, or else Unknown. It does not
// go into a joined error, whose other branch may tell of a change.
func statusOf(err error) (code codes.Code, message string) {
	for ; err != nil; err = errors.Unwrap(err) {
		switch err := err.(type) { //nolint:errorlint // the loop unwraps
		case interface{ GRPCStatus() *status.Status }:
			return err.GRPCStatus().Code(), err.GRPCStatus().Message()
		case *connect.Error:
			if connect.IsWireError(err) {
				return codes.Unknown, "" // another server's, about another request
			}
			return codes.Code(err.Code()), err.Message() // the two number their codes alike
		case *connectv2.Error:
			if err.IsRemote() {
				return codes.Unknown, ""
			}
			return codes.Code(err.Code()), err.Message()
		}
	}
	return codes.Unknown, ""
}

// A refusedError is a refusal that also matches what its cause does, so that a
// status can be declared as a domain failure.
type refusedError struct {
	refusal wip.Refusal
	cause   error
}

func refuse(code wip.Code, message string, cause error) error {
	return &refusedError{wip.Refusal{Code: code, Message: message}, cause}
}

func (e *refusedError) Error() string        { return e.cause.Error() }
func (e *refusedError) Unwrap() error        { return &e.refusal }
func (e *refusedError) Is(target error) bool { return errors.Is(e.cause, target) }
func (e *refusedError) As(target any) bool   { return errors.As(e.cause, target) }
