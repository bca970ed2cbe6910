package registry

import (
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/codec"
)

// Only leaves every other method out of the Interface, and so also those that
// the type gains later.
func Only(methods ...string) Option {
	omitOthers := func(s *codec.Settings) {
		if s.Subject == nil {
			return // onMethods has said so
		}
		t := codec.Pointee(s.Subject)
		if t.Kind() != reflect.Interface {
			t = reflect.PointerTo(t)
		}
		for method := range t.Methods() {
			if !slices.Contains(methods, method.Name) {
				Omit(method.Name)(s)
			}
		}
	}
	return Options(onMethods("Only", methods, func(m *codec.MethodNotes) { m.Omit = false }), omitOthers)
}
