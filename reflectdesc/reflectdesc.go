package reflectdesc

import (
	"errors"
	"reflect"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

// Describe returns the Descriptor that a Host would publish for the methods of
// T, given the same options. The error lists all that cannot be published.
func Describe[T any](options ...registry.Option) (*wip.Descriptor, error) {
	settings := codec.NewSettings(nil, reflect.TypeFor[T]())
	registry.Options(options...)(settings)
	compiled, err := codec.Compile(settings.Subject, settings.Catalog)
	if err := errors.Join(settings.Err(), err); err != nil {
		return nil, err
	}
	return compiled.Descriptor, nil
}

// Marshal returns value as a Host would write it.
func Marshal(value any) ([]byte, error) { return codec.Marshal(value) }

// Unmarshal replaces what into points to with data, read as a Host would write
// it. A struct takes the members that it has fields for.
func Unmarshal(data []byte, into any) error { return codec.Unmarshal(data, into) }
