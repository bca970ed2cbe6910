package codec

import (
	"context"
	"maps"
	"reflect"
	"slices"
)

// A Catalog holds what reflection cannot see of Go types. The zero value and
// nil are empty.
type Catalog struct {
	base  *Catalog
	notes map[reflect.Type]*Notes

	foreign       Foreign // may be nil
	lenient       bool
	writeFailures []DomainFailure // of every type
}

// Notes is what a Catalog knows of one type and of pointers to it.
type Notes struct {
	Doc        string
	Fields     map[string]FieldNotes  // by Go name
	Methods    map[string]MethodNotes // by Go name
	Constants  []Constant             // the type's declared constants
	Values     []any                  // an enum's values, if not all its Constants
	Cases      []reflect.Type         // the implementations that make an interface a union
	Conversion *Conversion
	Revealed   []string // names of methods' results that may be credentials

	WriteFailures []DomainFailure // of every method that writes
	Updatable     bool            // Expose gives it an update
}

func (n *Notes) isEnum() bool { return len(n.Values)+len(n.Constants) > 0 }

// reshapes reports whether the type is published as something else than its kind says.
func (n *Notes) reshapes() bool { return n.isEnum() || n.Conversion != nil }

// FieldNotes is what is known of a struct's field.
type FieldNotes struct {
	Doc    string
	Omit   bool
	Reveal bool // it is published although it looks like a credential
}

// MethodNotes is what is known of a method.
type MethodNotes struct {
	Name     string // replaces the snake_case name
	Doc      string
	Omit     bool
	ReadOnly bool
	Optional bool     // a nil result is the case "none"
	Params   []string // without the context
	Results  []string // without the error
	Failures []DomainFailure
}

// A Constant is a named value of an enum type.
type Constant struct {
	Value any
	Name  string // in Go
	Doc   string
}

// A Conversion publishes the Go type From as the Go type To. Both functions
// get pointers to those types, and either may be nil.
type Conversion struct {
	From, To reflect.Type
	Encode   func(ctx context.Context, from, to any) error
	Decode   func(ctx context.Context, to, from any) error
}

// Extend returns a Catalog that starts with all that c holds. Editing it
// leaves c alone.
func (c *Catalog) Extend() *Catalog { return &Catalog{base: c} }

// Edit returns the Notes of t, to be changed.
func (c *Catalog) Edit(t reflect.Type) *Notes {
	t = Pointee(t)
	if n := c.notes[t]; n != nil {
		return n
	}
	n := *c.base.of(t)
	fields, methods := n.Fields, n.Methods
	n.Fields, n.Methods = map[string]FieldNotes{}, map[string]MethodNotes{}
	maps.Copy(n.Fields, fields)
	maps.Copy(n.Methods, methods)
	n.Constants, n.Revealed = slices.Clip(n.Constants), slices.Clip(n.Revealed)
	if c.notes == nil {
		c.notes = map[reflect.Type]*Notes{}
	}
	c.notes[t] = &n
	return &n
}

var noNotes Notes

func (c *Catalog) of(t reflect.Type) *Notes {
	for t = Pointee(t); c != nil; c = c.base {
		if n := c.notes[t]; n != nil {
			return n
		}
	}
	return &noNotes
}

// Pointee returns what t points to, or t if it is no pointer.
func Pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
