package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip/textview"
)

// The exit statuses. A command's RunE only returns an error, which decides.
const (
	exitDone      = 0
	exitFailed    = 1 // and had no effect
	exitUsage     = 2
	exitUnknown   = 3 // a call may or may not have run
	exitOtherCase = 4 // a call ran, and its result is another case than "ok"
)

// A usageError is a mistake in the command line or the environment.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// finish reports a command's error and returns its exit status.
func (g *globals) finish(cmd *cobra.Command, err error) int {
	if err == nil {
		return exitDone
	}
	cmd.PrintErrln("wip:", textview.Escape(err.Error()))
	switch {
	case !g.started || errors.As(err, new(usageError)):
		return exitUsage
	case errors.Is(err, client.ErrOutcomeUnknown):
		return exitUnknown
	case errors.As(err, new(*client.DomainFailure)):
		return exitOtherCase
	}
	return exitFailed
}
