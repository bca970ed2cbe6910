package middleware

import (
	"context"
	"log/slog"
	"reflect"
	"time"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
	"github.com/wipgo/wipgo/wiphost"
)

// Log writes one record for each interaction: what was asked for, its outcome
// and its duration. The level is Error if the Host failed, and otherwise Info.
// A nil logger stands for [slog.Default].
//
// It records no arguments and no results, and of a failure only the code, since
// a message can quote arguments. A caller may hold credentials, so it is
// recorded only if it is a [slog.LogValuer].
func Log(logger *slog.Logger) wiphost.Middleware {
	return wiphost.Middleware{Around: func(ctx context.Context, in wiphost.Interaction) (context.Context, func(wiphost.Outcome)) {
		start := time.Now()
		return ctx, func(out wiphost.Outcome) { logInteraction(ctx, logger, &in, out.Failure, time.Since(start)) }
	}}
}

func logInteraction(ctx context.Context, logger *slog.Logger, in *wiphost.Interaction, failure *wip.Failure, took time.Duration) {
	if logger == nil {
		logger = slog.Default()
	}
	level, outcome := slog.LevelInfo, "ok"
	if failure != nil {
		outcome = string(failure.Code)
		if failure.Code == wip.CodeInternal || failure.Code == wip.CodeOperationOutcomeUnknown {
			level = slog.LevelError
		}
	}
	if !logger.Enabled(ctx, level) {
		return
	}
	attrs := append(make([]slog.Attr, 0, 8), slog.String("route", string(in.Route)))
	for _, sent := range [...]struct{ key, text string }{
		{"path", string(in.Path)}, {"scope", string(in.Interface.Scope)}, {"interface", in.Interface.Name}, {"operation", in.Operation},
	} {
		// Not every handler escapes what would drive a terminal.
		if sent.text != "" {
			attrs = append(attrs, slog.String(sent.key, textview.Escape(jsonio.Clip(sent.text, maxLogged))))
		}
	}
	if caller, ok := in.Caller.(slog.LogValuer); ok {
		if v := reflect.ValueOf(caller); v.Kind() != reflect.Pointer || !v.IsNil() {
			attrs = append(attrs, slog.Any("caller", caller))
		}
	}
	logger.LogAttrs(ctx, level, "wip", append(attrs, slog.String("outcome", outcome), slog.Duration("duration", took))...)
}

// maxLogged is how many bytes of a path or a name are kept.
const maxLogged = 256
