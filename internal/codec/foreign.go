package codec

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// Foreign is a type system whose Go types are generated from a schema of its
// own, such as protobuf. That schema describes them, and their Go fields do not.
type Foreign interface {
	// Owns reports whether t, which is no pointer, is one of its types.
	Owns(t reflect.Type) bool
	// Type compiles a type that it owns.
	Type(t reflect.Type, b *Builder) ForeignType
	// Method returns how a method of owner is published, or nil for the usual way.
	Method(owner reflect.Type, name string, signature reflect.Type) *ForeignMethod
}

// A ForeignType is a compiled foreign type. Its functions get a pointer to the value.
type ForeignType struct {
	Kind     wip.Kind
	Declared bool   // it has a name in the Descriptor
	Form     string // what a value looks like, where its Kind does not say
	// Define returns the type's definition. It is nil if Kind says all.
	Define func(typeOf func(Part) wip.Type) wip.Type
	Encode func(ctx context.Context, b []byte, pointer any) ([]byte, error)
	Decode func(d ForeignDecoder, pointer any) error
}

// A ForeignMethod is a method whose parameters are the fields of a foreign type.
type ForeignMethod struct {
	Skip bool  // it is no operation
	Err  error // it cannot be published

	Request    reflect.Type // the struct that the arguments are decoded into
	Parameters func(b *Builder) ForeignType
	Results    []reflect.Type // as the method's own would be, with the error
	ReadOnly   bool
	// Call, if not nil, runs fn in place of a plain call, and returns the Results.
	Call func(ctx context.Context, fn reflect.Value, receiver, request any) []reflect.Value
}

// SetForeign makes the Catalog, and those that extend it, use f.
func (c *Catalog) SetForeign(f Foreign) { c.foreign = f }

// Foreign returns the type system that the Catalog uses, or nil.
func (c *Catalog) Foreign() Foreign {
	for ; c != nil; c = c.base {
		if c.foreign != nil {
			return c.foreign
		}
	}
	return nil
}

func (c *Catalog) isForeign(t reflect.Type) bool {
	f := c.Foreign()
	return f != nil && f.Owns(t)
}

// foreignPlan is what a plan keeps of a ForeignType for its Descriptor.
type foreignPlan struct {
	define func(typeOf func(Part) wip.Type) wip.Type
	parts  []*plan
}

func (c *compiler) foreignType(t reflect.Type, where string) *plan {
	return c.buildForeign(t, where, func(b *Builder) ForeignType { return c.catalog.Foreign().Type(t, b) })
}

func (c *compiler) buildForeign(t reflect.Type, where string, build func(*Builder) ForeignType) *plan {
	b := &Builder{compiler: c, where: where, Result: c.dir == outward}
	f, typ := build(b), mem.TypeOf(t)
	p := &plan{
		typ: typ, kind: f.Kind, declared: f.Declared, form: f.Form, doc: c.catalog.of(t).Doc, omitted: b.omitted,
		encode: func(ctx context.Context, b []byte, at mem.Ptr) ([]byte, error) {
			return f.Encode(ctx, b, typ.Pointer(at))
		},
		decode: func(d *decoder, at mem.Ptr) error { return f.Decode(ForeignDecoder{d}, typ.Pointer(at)) },
	}
	if f.Define != nil {
		p.foreign = &foreignPlan{define: f.Define, parts: b.parts}
	}
	return p
}

// foreignMethod compiles a method that the Foreign claims. The Method is nil if
// it is no operation, or has a mistake.
func (c *compiler) foreignMethod(owner reflect.Type, method reflect.Method, notes MethodNotes) (_ *Method, claimed bool) {
	if c.catalog.Foreign() == nil {
		return nil, false
	}
	signature := signatureOf(owner, method)
	f := c.catalog.Foreign().Method(owner, method.Name, signature)
	switch {
	case f == nil:
		return nil, false
	case f.Skip:
		return nil, true
	case f.Err != nil:
		c.mistake(owner, shortName(Pointee(owner))+"."+method.Name, "%v", f.Err)
		return nil, true
	case f.Call == nil && c.catalog.of(f.Request).Conversion != nil:
		return nil, false // its parameter travels as one value
	}
	// All but the parameters is as for a method that has none.
	faults := c.faults
	notes.ReadOnly, notes.Params = notes.ReadOnly || f.ReadOnly, nil
	m := c.method(owner, method.Name, reflect.FuncOf(nil, f.Results, false), notes)
	m.signature, m.foreignCall = signature, f.Call
	m.takesContext, m.passing = signature.In(0) == contextType, asPointer
	c.dir = inward
	m.args = c.buildForeign(f.Request, m.where+": args", f.Parameters)
	if c.faults > faults {
		return nil, true
	}
	return m, true
}

// A Builder gives a Foreign what it needs to compile one type.
type Builder struct {
	// Result says that the type is compiled for results, and not for arguments.
	Result bool

	compiler *compiler
	where    string
	parts    []*plan
	omitted  string
}

// Omitted notes that a field in or below the type does not travel, so a value
// that a caller sends cannot take the place of a stored one.
func (b *Builder) Omitted(field string) { b.omitted = cmp.Or(b.omitted, field) }

// Mistake records a set-up error at a field of the type, or with "" at the type.
func (b *Builder) Mistake(field, format string, args ...any) {
	b.compiler.mistake(noArguments, b.at(field), format, args...)
}

func (b *Builder) at(field string) string {
	if field == "" {
		return b.where
	}
	return b.where + "." + field
}

// Notes returns what the options say of a type. It may be called at any time.
func (b *Builder) Notes(t reflect.Type) *Notes { return b.compiler.catalog.of(t) }

// InArguments reports whether some operation of the Interface takes a t. Only
// [ForeignType.Define] may ask, since it runs once all are compiled.
func (b *Builder) InArguments(t reflect.Type) bool {
	return b.compiler.plans[planKey{t, inward}] != nil
}

// Part compiles a Go type that a field holds. Going through the compiler gives
// it its name, its conversion and its documentation.
func (b *Builder) Part(t reflect.Type, field string) Part {
	p := b.compiler.plan(t, b.at(field))
	b.parts = append(b.parts, p)
	return Part{p}
}

// Quoted returns the Part as `json:",string"` would make it: with its numbers as strings.
func (b *Builder) Quoted(p Part) Part { return Part{cmp.Or(b.compiler.quoted(p.plan), p.plan)} }

// A Part is a compiled Go type inside a foreign one.
type Part struct{ plan *plan }

// Form says what a value looks like, where its type does not, or is "".
func (p Part) Form() string { return formOf(p.plan) }

// Encode appends the value that pointer points to.
func (p Part) Encode(ctx context.Context, b []byte, pointer any) ([]byte, error) {
	return p.plan.encode(ctx, b, mem.Target(pointer))
}

// EncodeAt appends the value at an address.
func (p Part) EncodeAt(ctx context.Context, b []byte, at mem.Ptr) ([]byte, error) {
	return p.plan.encode(ctx, b, at)
}

// DecodeAt reads into the zero value at an address.
func (p Part) DecodeAt(d ForeignDecoder, at mem.Ptr) error { return p.plan.decode(d.decoder, at) }

// Decode reads a new value, and returns a pointer to it.
func (p Part) Decode(d ForeignDecoder) (any, error) {
	if err := d.Spend(p.plan.typ.Size()); err != nil {
		return nil, err
	}
	at := p.plan.typ.New()
	return p.plan.typ.Pointer(at), p.plan.decode(d.decoder, at)
}

// A ForeignDecoder reads one call's arguments, with the methods of [jsonio.Reader].
type ForeignDecoder struct{ *decoder }

// Spend counts memory that is about to be taken against the arguments' limit.
func (d ForeignDecoder) Spend(size uintptr) error { return d.spend(size) }

// Within runs decode with r in place of the Reader, as [jsonio.Reader.Union] needs.
func (d ForeignDecoder) Within(r *jsonio.Reader, decode func() error) error {
	outer := d.Reader
	d.Reader = r
	err := decode()
	d.Reader = outer
	return err
}

// Documentation returns the documentation of a field that has this text and form.
func Documentation(text, form string) *wip.Doc {
	if form != "" {
		form = sentence(form)
	}
	return docOf(text, form)
}

// NamesCredential reports whether a field's name says that it is a credential.
func NamesCredential(name string) bool { return namesCredential(name) }

// CheckHidden returns the test of whether a [Filter] hides what a pointer points
// to, for values that have no [Part]. The test's error is one for [IsHidden]. It
// is nil if no Filter can be about a foreign type.
func (b *Builder) CheckHidden() func(ctx context.Context, pointer any) error {
	c := b.compiler
	mayBeForeign := func(f Filter) bool {
		return Pointee(f.Type).Kind() == reflect.Interface || c.catalog.isForeign(Pointee(f.Type))
	}
	if c.hider == nil || !slices.ContainsFunc(c.hider.filters, mayBeForeign) {
		return nil
	}
	c.hider.checks++
	return func(ctx context.Context, pointer any) error { return c.hider.check(ctx, reflect.ValueOf(pointer)) }
}

// IsHidden reports whether [Part.Encode] failed because a [Filter] hides the
// value. Whatever holds it then takes back what it wrote, or calls [CannotLeaveOut].
func IsHidden(err error) bool { return isHidden(err) }

// CannotLeaveOut makes a hidden value fail the whole result. Other errors pass unchanged.
func CannotLeaveOut(err error) error { return cannotLeaveOut(err) }

// CloseWith ends an object or a list in which a comma follows every element.
func CloseWith(b []byte, closer byte) []byte { return closeWith(b, closer) }
