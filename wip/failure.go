package wip

import "errors"

// A Code says why an interaction failed. Every Code but
// [CodeOperationOutcomeUnknown] promises that no effect was committed.
type Code string

// The protocol's failure codes.
const (
	CodeInvalidRequest             Code = "invalid_request"
	CodeNotFound                   Code = "not_found"
	CodeInterfaceNotFound          Code = "interface_not_found"
	CodeValidatorMismatch          Code = "validator_mismatch"
	CodeInterfaceMismatch          Code = "interface_mismatch"
	CodeInterfaceValidatorRequired Code = "interface_validator_required"
	CodeInterfaceValidatorMismatch Code = "interface_validator_mismatch"
	CodeOperationNotFound          Code = "operation_not_found"
	CodeValidatorRequired          Code = "validator_required"
	CodeInvalidArguments           Code = "invalid_arguments"
	CodePermissionDenied           Code = "permission_denied"
	CodeResourceLimitExceeded      Code = "resource_limit_exceeded"
	CodeInternal                   Code = "internal"
	CodeOperationOutcomeUnknown    Code = "operation_outcome_unknown"
)

// AllowedOn reports whether a Host may answer c on the route.
func (c Code) AllowedOn(route Route) bool {
	switch c {
	case CodeInvalidRequest, CodeResourceLimitExceeded, CodeInternal:
		return true
	case CodeNotFound:
		return route != RouteFetchInterface
	case CodeInterfaceNotFound:
		return route == RouteFetchInterface
	case CodeValidatorMismatch, CodeInterfaceMismatch, CodeInterfaceValidatorRequired,
		CodeInterfaceValidatorMismatch, CodeOperationNotFound, CodeValidatorRequired,
		CodeInvalidArguments, CodePermissionDenied, CodeOperationOutcomeUnknown:
		return route == RouteCallOperation
	}
	return false
}

// A Failure is a protocol failure that a Host answered. A method that returns
// one, having called another Host, has not refused: see [Refusal].
type Failure struct {
	Code    Code
	Message string
}

// Error returns the code and the message.
func (f *Failure) Error() string { return string(f.Code) + ": " + f.Message }

// CodeOf returns the Code of the [Failure] that err is or wraps, or "" if there is none.
func CodeOf(err error) Code {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Code
	}
	return ""
}
