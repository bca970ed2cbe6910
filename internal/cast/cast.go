// Package cast asserts a value's type without minding one level of pointer, so
// that a rule written for a Task also meets a *Task, and the reverse.
package cast

import "reflect"

// To returns value as a T. It follows a pointer to a T, and points to a copy of
// a value whose pointer is a T.
func To[T any](value any) (T, bool) {
	if t, ok := value.(T); ok {
		return t, true
	}
	if pointer, ok := value.(*T); ok && pointer != nil {
		return *pointer, true
	}
	if t := reflect.TypeOf(value); t != nil && t.Kind() != reflect.Pointer && reflect.PointerTo(t).AssignableTo(reflect.TypeFor[T]()) {
		pointer := reflect.New(t)
		pointer.Elem().Set(reflect.ValueOf(value))
		return reflect.TypeAssert[T](pointer)
	}
	var none T
	return none, false
}

// IsNil reports whether value is nil or a nil pointer.
func IsNil(value any) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// Fits reports whether [To] can make a wanted of some value of type t.
func Fits(t, wanted reflect.Type) bool {
	isPointer := t.Kind() == reflect.Pointer
	return t.AssignableTo(wanted) || isPointer && t.Elem() == wanted || !isPointer && reflect.PointerTo(t).AssignableTo(wanted)
}

// Addressable returns v, or a copy of it if it has no address.
func Addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	duplicate := reflect.New(v.Type()).Elem()
	duplicate.Set(v)
	return duplicate
}
