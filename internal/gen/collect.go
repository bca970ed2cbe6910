package gen

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// An entry is what the file says of one type.
type entry struct {
	typ       types.Type
	doc       string
	fields    []documented
	methods   []method
	constants []documented
}

// documented is the name of a field, a method or a constant, with its comment.
type documented struct{ name, doc string }

type method struct {
	documented
	params, results []string
}

// A collector finds the types that a package may publish, and makes their entries.
type collector struct {
	*target
	marks   directives
	enums   map[*types.TypeName][]constant
	seen    typeutil.Map // to *entry
	entries []*entry
	notes   []string
	depth   int // of generic instances, which code that does not compile can nest without end

	perPlatform map[methodID]bool // declared in files with build constraints
}

type methodID struct{ receiver, name string }

const maxInstanceDepth = 12

func collect(t *target, marks directives, enums map[*types.TypeName][]constant) *collector {
	s := &collector{target: t, marks: marks, enums: enums, perPlatform: map[methodID]bool{}}
	s.noteConstrained()
	for _, name := range t.pkg.Scope().Names() {
		obj := t.pkg.Scope().Lookup(name)
		if sig, ok := obj.Type().(*types.Signature); ok && obj.Exported() {
			s.visitAll(sig.Results())
		} else if obj.Exported() || marks.has(obj, include) || marks.has(obj, forceEnum) {
			s.visit(obj.Type())
		}
	}
	for _, file := range t.portable {
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && publishes(typeutil.Callee(t.info, call)) {
				for _, arg := range call.Args {
					s.visit(t.info.TypeOf(arg))
				}
				s.visitArguments(t.info.Instances[typeIdent(call.Fun)].TypeArgs)
			}
		}
	}
	return s
}

// publishes reports whether callee makes Descriptors of the types that it is given.
func publishes(callee types.Object) bool {
	if callee == nil || callee.Pkg() == nil {
		return false
	}
	from := callee.Pkg().Path()
	return from == registryPath ||
		strings.HasPrefix(from, hostPath) && slices.Contains([]string{"Register", "Expose", "Replace"}, callee.Name())
}

// noteConstrained finds what only some platforms declare.
func (s *collector) noteConstrained() {
	for _, file := range s.constrained {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil && len(fn.Recv.List) == 1 {
				if receiver := typeIdent(fn.Recv.List[0].Type); receiver != nil {
					s.perPlatform[methodID{receiver.Name, fn.Name.Name}] = true
				}
			}
		}
		for _, spec := range specs(file) {
			if spec, ok := spec.(*ast.TypeSpec); ok && spec.Name.IsExported() {
				s.leftOut(spec.Name.Name)
			}
		}
	}
}

func (s *collector) leftOut(name string) {
	s.notes = append(s.notes, fmt.Sprintf("%s.%s is left out, since its file has build constraints", s.pkg.Name(), name))
}

func (s *collector) visitAll(vars *types.Tuple) {
	for v := range vars.Variables() {
		s.visit(v.Type())
	}
}

func (s *collector) visitArguments(list *types.TypeList) {
	for t := range list.Types() {
		s.visit(t)
	}
}

func (s *collector) visit(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		s.visitNamed(t)
	case *types.Struct:
		s.visitUnnamed(t)
	case *types.Map:
		s.visit(t.Key())
		s.visit(t.Elem())
	case *types.Chan:
	case interface{ Elem() types.Type }:
		s.visit(t.Elem())
	}
}

func (s *collector) add(t types.Type) *entry {
	e := &entry{typ: t}
	s.seen.Set(t, e)
	s.entries = append(s.entries, e)
	return e
}

func (s *collector) visitNamed(t *types.Named) {
	obj, instance := t.Obj(), t.TypeArgs().Len() > 0
	if s.seen.At(t) != nil || s.marks.has(obj, ignore) || t.TypeParams().Len() > t.TypeArgs().Len() || s.depth > maxInstanceDepth {
		return
	}
	e := s.add(t)
	if instance {
		s.depth++
		defer func() { s.depth-- }()
	}
	s.visitArguments(t.TypeArgs())
	// Another package has its own file, which cannot foresee this one's instances.
	// The standard library's types and wip.Patch need no entry.
	if obj.Pkg() != s.pkg && (!instance || s.standard[obj.Pkg()] || obj.Pkg().Path() == wipPath) {
		return
	}
	var receiver types.Type = types.NewPointer(t)
	hasOwnDoc := false
	switch under := t.Underlying().(type) {
	case *types.Pointer: // options for it would land on what it points to
		s.visit(under)
		return
	case *types.Interface:
		if !under.IsMethodSet() {
			return
		}
		receiver, hasOwnDoc = t, true
		if slices.Contains(slices.Collect(under.EmbeddedTypes()), types.Type(types.Typ[types.Invalid])) {
			s.notes = append(s.notes, fmt.Sprintf("%s.%s embeds an interface that is missing or in a file with build constraints, so its methods are left out",
				s.pkg.Name(), obj.Name()))
		}
	case *types.Struct:
		e.fields, hasOwnDoc = s.fields(under), true
	default:
		s.visit(under)
	}
	for _, c := range s.enums[obj] {
		e.constants = append(e.constants, documented{c.Name(), s.doc(c)})
	}
	set := types.NewMethodSet(receiver)
	e.methods = s.methods(t, set)
	if hasOwnDoc || len(e.constants) > 0 || set.Len() > 0 {
		e.doc = s.doc(obj)
	}
}

// visitUnnamed keeps only the comments that all spellings of the struct share,
// since they are one type to reflection.
func (s *collector) visitUnnamed(t *types.Struct) {
	fields := s.fields(t)
	e, again := s.seen.At(t).(*entry)
	if !again {
		s.add(t).fields = fields
		return
	}
	for _, f := range slices.Concat(e.fields, fields) {
		if !slices.Contains(e.fields, f) || !slices.Contains(fields, f) {
			s.notes = append(s.notes, fmt.Sprintf("%s: the comment on the field %s is left out, since identical unnamed structs differ in it; name the structs", s.pkg.Name(), f.name))
		}
	}
	e.fields = slices.DeleteFunc(e.fields, func(f documented) bool { return !slices.Contains(fields, f) })
}

func (s *collector) doc(obj types.Object) string { return s.comments[obj.Pos()].text(obj.Name()) }
