package wiphost

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"

	"github.com/google/uuid"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/fault"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

// refuse returns the Host's own refusal. Its arguments are a stranger's text.
func refuse(code wip.Code, format string, texts ...any) error {
	for i, text := range texts {
		texts[i] = jsonio.Show(fmt.Sprint(text))
	}
	return &wip.Refusal{Code: code, Message: fmt.Sprintf(format, texts...)}
}

// refusal returns the refusal that err is, or is mapped to, or nil.
func (h *Host) refusal(err error) *wip.Refusal {
	if _, ran := errors.AsType[*codec.ResultError](err); ran {
		return nil
	}
	return fault.Refusal(err, h.config.mapErrors)
}

// malformed returns the refusal of a request that could not be read.
func (x *exchange) malformed(err error) error {
	if errors.Is(err, jsonio.ErrTooDeep) {
		return wip.ResourceLimitExceeded("the request is nested deeper than the limit of %d levels", x.config.maxNesting)
	}
	return &wip.Refusal{Code: wip.CodeInvalidRequest, Message: strings.TrimPrefix(err.Error(), "jsontext: ")}
}

// fail decides what the caller learns of err.
func (x *exchange) fail(err error) {
	if x.visit.MayHaveEffect() {
		x.conceal(wip.CodeOperationOutcomeUnknown, "the operation failed, and may have had an effect", err)
		return
	}
	// Decoding finds duplicate names and deep nesting in passing. A call that did
	// not get through it is looked at now, since those faults come first.
	if x.Arguments != nil && !x.decoded {
		if flaw := jsonio.Inspect(x.Arguments, x.config.maxNesting-1); flaw != nil {
			err = x.malformed(fmt.Errorf("arguments: %w", flaw))
		}
	}
	x.failure = x.declare(err)
	if x.failure == nil {
		x.conceal(wip.CodeInternal, "the Host failed", err)
	}
}

// declare returns the failure that err stands for, or nil if it is undeclared.
func (x *exchange) declare(err error) *wip.Failure {
	if _, panicked := errors.AsType[*fault.Panic](err); panicked {
		return nil
	}
	absent, r := errors.Is(err, engine.ErrAbsent), x.host.refusal(err)
	switch ended := x.request.Err(); {
	case absent && x.route == wip.RouteFetchInterface:
		return &wip.Failure{Code: wip.CodeInterfaceNotFound,
			Message: fmt.Sprintf("no Interface %s in the scope %s", jsonio.Show(x.Interface.Name), jsonio.Show(x.Interface.Scope))}
	case absent:
		return &wip.Failure{Code: wip.CodeNotFound, Message: "no Object at " + jsonio.Show(x.Path)}
	case r != nil && r.Code.AllowedOn(x.route) && (r.Code != wip.CodeInternal || r.Message != ""):
		return &wip.Failure{Code: r.Code, Message: wire.Message(r.Message)}
	case errors.Is(ended, context.DeadlineExceeded):
		return &wip.Failure{Code: wip.CodeResourceLimitExceeded,
			Message: fmt.Sprintf("the request took longer than the time limit of %v", x.request.allowance())}
	case ended != nil:
		return &wip.Failure{Code: wip.CodeInternal, Message: "the request was canceled"}
	}
	return nil
}

// conceal logs an undeclared error, and gives the caller only the log's id. The
// failure is settled first, since err's methods and the log may not return.
func (x *exchange) conceal(code wip.Code, message string, err error) {
	id := uuid.NewString()
	x.failure = &wip.Failure{Code: code, Message: message + "; its log has the error under " + id}
	attrs := append(x.attrs(), slog.String("id", id), slog.String("code", string(code)), slog.Any("error", err))
	if v := reflect.ValueOf(err); v.Kind() == reflect.Pointer && v.IsNil() {
		attrs = append(attrs, slog.String("cause", fmt.Sprintf("a nil %T was returned as an error, which is then not nil", err)))
	}
	if p, ok := errors.AsType[*fault.Panic](err); ok {
		attrs = append(attrs, slog.String("stack", string(p.Stack)))
	}
	x.host.note(x.visit, slog.LevelError, message, attrs...)
	if x.config.reveal {
		// Even fmt gives up on an error that panics with itself.
		_ = fault.Protect(func() error { x.failure.Message = wire.Message(fmt.Sprint(x.failure.Message, ": ", err)); return nil })
	}
}

// attrs says in a log which request this is.
func (x *exchange) attrs() []slog.Attr {
	attrs := []slog.Attr{slog.String("route", string(x.route)), slog.String("path", wire.Message(string(x.Path)))}
	if op := x.running.Load(); op != nil {
		attrs = append(attrs, slog.String("method", op.String()))
	}
	return attrs
}

func (h *Host) warn(ctx context.Context, message string, path wip.Path, err error) {
	h.note(ctx, slog.LevelWarn, message, slog.String("path", wire.Message(string(path))), slog.Any("error", err))
}

// note writes to the log. A handler that panics loses the record and nothing else.
func (h *Host) note(ctx context.Context, level slog.Level, message string, attrs ...slog.Attr) {
	_ = fault.Protect(func() error { h.config.log().LogAttrs(ctx, level, "wip: "+message, attrs...); return nil })
}
