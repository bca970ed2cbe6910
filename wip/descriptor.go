package wip

// Format is the only Descriptor format that this package understands.
const Format = "wip-interface/1"

// A Descriptor declares the operations of an Interface and their types.
type Descriptor struct {
	Documentation *Doc
	Types         []TypeDecl
	Operations    []Operation
}

// A Doc is documentation. Signatures show only the summary.
type Doc struct {
	Summary string
	Details Optional
}

// A TypeDecl gives a type a name within one Descriptor.
type TypeDecl struct {
	Name          string
	Documentation *Doc
	Definition    Type
}

// An Operation is something that an Object can be asked to do.
type Operation struct {
	Name          string
	Documentation *Doc
	Parameters    []Field
	Returns       Returns
}

// Returns describes an operation's result.
type Returns struct {
	Documentation *Doc
	Type          Type
}

// A Field is a member of a record, or a parameter.
type Field struct {
	Name          string
	Required      bool
	Documentation *Doc
	Type          Type
}

// A Case is one alternative of an enum or a union. Only a union's can have a
// payload.
type Case struct {
	Name          string
	Documentation *Doc
	Payload       *Type
}

// A Type describes values. Its Kind says which other field applies.
type Type struct {
	Kind   Kind
	Name   string  // named
	Items  *Type   // list
	Fields []Field // record
	Cases  []Case  // enum, union
}

// A Kind is a sort of Type.
type Kind string

// The kinds of Type.
const (
	KindUnit    Kind = "unit"
	KindBoolean Kind = "boolean"
	KindInteger Kind = "integer"
	KindNumber  Kind = "number"
	KindString  Kind = "string"
	KindBytes   Kind = "bytes"
	KindJSON    Kind = "json"
	KindEntry   Kind = "entry"
	KindNamed   Kind = "named"
	KindList    Kind = "list"
	KindRecord  Kind = "record"
	KindEnum    Kind = "enum"
	KindUnion   Kind = "union"
)

// Operation returns the operation of that name, or nil.
func (d *Descriptor) Operation(name string) *Operation {
	for i := range d.Operations {
		if d.Operations[i].Name == name {
			return &d.Operations[i]
		}
	}
	return nil
}

// Select returns a Descriptor with only the operations whose index keep
// accepts, and only the types that those use.
func (d *Descriptor) Select(keep func(operation int) bool) *Descriptor {
	unused := make(map[string]*Type, len(d.Types))
	for i := range d.Types {
		unused[d.Types[i].Name] = &d.Types[i].Definition
	}
	var use func(t *Type)
	use = func(t *Type) {
		if t == nil {
			return
		}
		if t.Kind == KindNamed {
			definition := unused[t.Name]
			delete(unused, t.Name)
			use(definition)
		}
		use(t.Items)
		for i := range t.Fields {
			use(&t.Fields[i].Type)
		}
		for _, c := range t.Cases {
			use(c.Payload)
		}
	}
	out := &Descriptor{Documentation: d.Documentation}
	for i, op := range d.Operations {
		if keep(i) {
			out.Operations = append(out.Operations, op)
			use(&Type{Kind: KindRecord, Fields: op.Parameters})
			use(&op.Returns.Type)
		}
	}
	for _, decl := range d.Types {
		if unused[decl.Name] == nil {
			out.Types = append(out.Types, decl)
		}
	}
	return out
}
