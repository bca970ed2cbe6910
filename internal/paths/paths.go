// Package paths steps down a path one name at a time, without allocating.
package paths

import (
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// Toward returns the child of from on the way to target, which must lie below from.
func Toward(from, target wip.Path) wip.Path {
	if i := strings.IndexByte(string(target[len(from)+1:]), '/'); i >= 0 {
		return target[:len(from)+1+i]
	}
	return target
}
