package main

import (
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// The exit statuses. A command's RunE only returns an error, which decides.
const (
	exitDone      = 0
	exitFailed    = 1 // and had no effect
	exitUsage     = 2
	exitUnknown   = 3 // a call may or may not have run
	exitOtherCase = 4 // a call ran, and its result is another case than "ok"

	exitClosedPipe = 141 // as a shell reports SIGPIPE
)

// A usageError is a mistake in the command line or the environment.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A reportedError ends a command whose output has already said what went wrong.
type reportedError struct{ status int }

func (e reportedError) Error() string { return fmt.Sprintf("exit status %d", e.status) }

// An advisedError comes with lines that say what to do about it.
type advisedError struct {
	error
	advice string
}

func (e advisedError) Unwrap() error { return e.error }

// finish reports a command's error and returns its exit status.
func (g *globals) finish(cmd *cobra.Command, err error) int {
	if err == nil {
		return exitDone
	}
	if reported, ok := errors.AsType[reportedError](err); ok {
		return reported.status
	}
	if errors.Is(err, syscall.EPIPE) && !errors.Is(err, errResultLost) && !errors.As(err, new(*client.TransportError)) {
		return exitClosedPipe // the reader, such as head, has what it wanted
	}
	if !g.started {
		if cause := g.checkHeaderFlags(); cause != nil {
			err = cause
		}
		err = usageError{err}
	}
	status, code := classifyError(err)
	message, advice := g.explain(cmd, err)
	message = strings.TrimSpace(g.redact(message))
	if g.json {
		type failure struct {
			Code    string `json:"code"`
			Message string `json:"message"`
		}
		_ = printJSON(cmd.ErrOrStderr(), map[string]failure{"error": {code, message}}) // there is nowhere else to say it
		return status
	}
	for line := range strings.SplitSeq(strings.TrimSpace("wip: "+message+"\n"+advice), "\n") {
		cmd.PrintErrln(textview.Escape(strings.ReplaceAll(line, "\t", "  ")))
	}
	return status
}

// classifyError returns an error's exit status, and its code for --json.
func classifyError(err error) (status int, code string) {
	failure, isFailure := errors.AsType[*wip.Failure](err)
	switch {
	case errors.Is(err, client.ErrOutcomeUnknown) || errors.Is(err, errResultLost):
		return exitUnknown, string(wip.CodeOperationOutcomeUnknown)
	case errors.As(err, new(usageError)):
		return exitUsage, "usage"
	case errors.As(err, new(*browse.ChangedError)):
		return exitFailed, string(wip.CodeValidatorMismatch)
	case isFailure:
		return exitFailed, string(failure.Code)
	case errors.As(err, new(*client.TransportError)):
		return exitFailed, "transport_failure"
	case errors.As(err, new(*client.InvalidResponseError)):
		return exitFailed, "invalid_response"
	case errors.Is(err, wip.ErrUnsupportedFormat):
		return exitFailed, "unsupported_descriptor"
	}
	return exitFailed, "failed"
}
