package registry

import (
	"context"
	"reflect"

	"github.com/wipgo/wipgo/internal/codec"
)

func onFields(option string, fields []string, edit func(*codec.FieldNotes)) Option {
	return func(s *codec.Settings) {
		if s.Notes(option) == nil {
			return
		}
		for _, name := range fields {
			owner := declarer(codec.Pointee(s.Subject), name)
			if owner == nil {
				s.Mistake("registry.%s: %s has no field %q; use the field's name in Go, inside registry.For of its struct", option, s.Subject, name)
				continue
			}
			notes := s.Catalog.Edit(owner)
			field := notes.Fields[name]
			edit(&field)
			notes.Fields[name] = field
		}
	}
}

// declarer returns the struct that declares t's field, which may be promoted.
func declarer(t reflect.Type, name string) reflect.Type {
	if t.Kind() != reflect.Struct {
		return nil
	}
	f, ok := t.FieldByName(name)
	if !ok {
		return nil
	}
	for _, i := range f.Index[:len(f.Index)-1] {
		t = codec.Pointee(t.Field(i).Type)
	}
	return t
}

// FieldDoc documents a field of the struct of [For] that has no doc tag.
func FieldDoc(field, text string) Option {
	return onFields("FieldDoc", []string{field}, func(f *codec.FieldNotes) { f.Doc = text })
}

// OmitFields leaves out fields of the struct of [For], as `json:"-"` would. A
// promoted field is left out wherever its own struct is met.
func OmitFields(fields ...string) Option {
	return onFields("OmitFields", fields, func(f *codec.FieldNotes) { f.Omit = true })
}

// Reveal publishes strings or bytes whose names say that they are credentials,
// as `wip:"reveal"` would. Each name is a field of the struct of [For], or a
// result's name as [Results] or wip gen gives it.
func Reveal(names ...string) Option {
	return func(s *codec.Settings) {
		notes := s.Notes("Reveal")
		if notes == nil {
			return
		}
		t := codec.Pointee(s.Subject)
		hasMethods := t.NumMethod() > 0 || reflect.PointerTo(t).NumMethod() > 0
		for _, name := range names {
			if hasMethods && declarer(t, name) == nil {
				// Results may come later, so the name is checked when the methods are compiled.
				notes.Revealed = append(notes.Revealed, name)
				continue
			}
			onFields("Reveal", []string{name}, func(f *codec.FieldNotes) { f.Reveal = true })(s)
		}
	}
}

func onEnum[T comparable](option string, edit func(*codec.Notes)) Option {
	return func(s *codec.Settings) {
		t := reflect.TypeFor[T]()
		if t.PkgPath() == "" || t.Kind() == reflect.Interface || t.Kind() == reflect.Pointer {
			s.Mistake("registry.%s: %s cannot be an enum; declare a type for it, such as `type Color string`", option, t)
			return
		}
		edit(s.Catalog.Edit(t))
	}
}

// Enum publishes the named type T as an enum of these values. A case's name is
// the value's MarshalText, the value itself if it is a string, or its String.
func Enum[T comparable](first T, others ...T) Option {
	values := []any{first}
	for _, value := range others {
		values = append(values, value)
	}
	return onEnum[T]("Enum", func(notes *codec.Notes) { notes.Values = values })
}

// Constant adds a documented value to the enum T. If the value has no text of
// its own, the constant's Go name gives the case's: LevelHigh of Level is
// "high". Where [Enum] is given too, that decides which values there are.
func Constant[T comparable](value T, name, doc string) Option {
	return onEnum[T]("Constant", func(notes *codec.Notes) {
		notes.Constants = append(notes.Constants, codec.Constant{Value: value, Name: name, Doc: doc})
	})
}

// Union publishes the Go interface I as a union with a case for each of these
// values' types, named as the type is in snake_case.
func Union[I any](cases ...I) Option {
	return func(s *codec.Settings) {
		t := reflect.TypeFor[I]()
		if t.Kind() != reflect.Interface || t.Name() == "" || len(cases) == 0 {
			s.Mistake("registry.Union: name a Go interface and list its implementations, as in Union[Shape](Circle{}, (*Square)(nil))")
			return
		}
		var types []reflect.Type
		for _, value := range cases {
			impl := reflect.TypeOf(value)
			if impl == nil || codec.Pointee(impl).Name() == "" {
				s.Mistake("registry.Union: a case of %s has no named type; pass a value such as Circle{} or (*Square)(nil)", t)
				return
			}
			types = append(types, impl)
		}
		s.Catalog.Edit(t).Cases = types
	}
}

// Convert publishes the Go type T as the Go type W: encode serves results, and
// decode arguments. One of them may be nil. Both run inside the visit and get
// the method's context. To reject an argument, return [wip.InvalidArguments].
func Convert[T, W any](encode func(context.Context, T) (W, error), decode func(context.Context, W) (T, error)) Option {
	conversion := &codec.Conversion{
		From: reflect.TypeFor[T](), To: reflect.TypeFor[W](), Encode: byPointers(encode), Decode: byPointers(decode),
	}
	return func(s *codec.Settings) { s.Catalog.Edit(conversion.From).Conversion = conversion }
}

func byPointers[A, B any](convert func(context.Context, A) (B, error)) func(context.Context, any, any) error {
	if convert == nil {
		return nil
	}
	return func(ctx context.Context, in, out any) (err error) {
		*out.(*B), err = convert(ctx, *in.(*A))
		return err
	}
}
