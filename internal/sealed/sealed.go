// Package sealed lets handles of several public packages be options of Mount,
// with no exported method that an application could call or implement.
package sealed

import "github.com/wipgo/wipgo/internal/cast"

// An Option is any value that embeds a [Box].
type Option interface{ content() any }

// A Box holds what an Option stands for.
type Box struct{ value any }

// Seal returns the Box that holds value.
func Seal(value any) Box { return Box{value} }

func (b Box) content() any { return b.value }

// Open returns what the Option holds, or nil if it is nil or its Box is empty.
func Open(option Option) any {
	if cast.IsNil(option) {
		return nil
	}
	return option.content()
}
