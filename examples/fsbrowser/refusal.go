package main

import (
	"errors"
	"io/fs"
	"slices"
	"syscall"

	"github.com/wipgo/wipgo/wip"
)

// unreachable reports whether err means that a name leads to nothing that can
// be served. Any other error, such as a failing disk, must not pass for that.
func unreachable(err error) bool {
	return isAny(err, fs.ErrNotExist, fs.ErrPermission, syscall.ENOTDIR, syscall.ELOOP, syscall.ENAMETOOLONG, syscall.EINVAL)
}

// refuse turns an error that changed nothing into a refusal, which promises
// that to the caller. It passes on nil, and an error that is a refusal already.
func refuse(err error) error {
	_, isRefusal := errors.AsType[*wip.Refusal](err)
	switch {
	case err == nil, isRefusal:
		return err
	case isAny(err, fs.ErrNotExist, syscall.ENOTDIR):
		return wip.NotFound("%v", cause(err))
	case isAny(err, fs.ErrPermission, syscall.EROFS):
		return wip.PermissionDenied("%v", cause(err))
	case isAny(err, syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG):
		return wip.ResourceLimitExceeded("%v", cause(err))
	}
	return wip.NoEffect(err)
}

// cause returns the system's own words, without the path that package os adds.
func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}
