package middleware

import "reflect"

// as returns value as a T. A rule for Task must not miss a *Task, nor the
// reverse, since missing it would show what was meant to be hidden.
func as[T any](value any) (T, bool) {
	if t, ok := value.(T); ok {
		return t, true
	}
	if pointer, ok := value.(*T); ok {
		return *pointer, true
	}
	if want := reflect.TypeFor[T](); want.Kind() == reflect.Pointer && want.Elem() == reflect.TypeOf(value) {
		pointer := reflect.New(want.Elem())
		pointer.Elem().Set(reflect.ValueOf(value))
		return reflect.TypeAssert[T](pointer)
	}
	var none T
	return none, false
}
