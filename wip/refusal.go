package wip

import "fmt"

// A Refusal is an error with which application code declines a request. It
// promises that the code changed nothing, and its message goes to the caller.
// It may be wrapped; the wrapping text stays private. Joined with other errors,
// it counts only if they are all refusals.
type Refusal struct {
	Code    Code
	Message string
}

// Error returns the code and the message.
func (r *Refusal) Error() string { return string(r.Code) + ": " + r.Message }

func refuse(code Code, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

// NotFound refuses because the Object that was asked for is not there.
func NotFound(format string, args ...any) error { return refuse(CodeNotFound, format, args...) }

// InvalidArguments refuses because of what the caller sent.
func InvalidArguments(format string, args ...any) error {
	return refuse(CodeInvalidArguments, format, args...)
}

// PermissionDenied refuses because this caller may not do this.
func PermissionDenied(format string, args ...any) error {
	return refuse(CodePermissionDenied, format, args...)
}

// ValidatorMismatch refuses because the Object changed in a way that only the
// method could notice.
func ValidatorMismatch(format string, args ...any) error {
	return refuse(CodeValidatorMismatch, format, args...)
}

// ResourceLimitExceeded refuses because the request is past a limit, which the
// message should name.
func ResourceLimitExceeded(format string, args ...any) error {
	return refuse(CodeResourceLimitExceeded, format, args...)
}

// NoEffect marks err as a fault after which nothing is changed. The caller gets
// internal and not operation_outcome_unknown; err's text goes only to the log.
func NoEffect(err error) error { return &noEffect{err} }

type noEffect struct{ cause error }

func (e *noEffect) Error() string { return fmt.Sprint("with no effect: ", e.cause) }
func (e *noEffect) Unwrap() error { return e.cause }

// As presents the error as a Refusal that has no message for the caller.
func (e *noEffect) As(target any) bool {
	refusal, wanted := target.(**Refusal)
	if wanted {
		*refusal = &Refusal{Code: CodeInternal}
	}
	return wanted
}
