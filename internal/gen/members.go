package gen

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/codec"
)

func (s *collector) fields(t *types.Struct) (fields []documented) {
	for i := range t.NumFields() {
		f, tag := t.Field(i), reflect.StructTag(t.Tag(i))
		wipTag, _ := codec.ParseTag(tag) // its mistakes are reported when a Host is set up
		child := wipTag.IsChild()
		hidden := tag.Get("json") == "-" || wipTag.Role == codec.RoleOmitted
		if child || !hidden && (f.Exported() || f.Embedded()) {
			s.visit(f.Type())
		}
		if doc := s.doc(f); doc != "" && f.Exported() && !child && !hidden && tag.Get("doc") == "" {
			fields = append(fields, documented{f.Name(), doc})
		}
	}
	return fields
}

// boilerplateMethods is the methods that a concrete type has for the sake of other Go code.
var boilerplateMethods = []string{
	"Error", "String", "Unwrap", "ServeHTTP", "MarshalText", "AppendText", "UnmarshalText",
	"MarshalJSON", "UnmarshalJSON", "MarshalJSONTo", "UnmarshalJSONFrom",
}

func (s *collector) methods(t *types.Named, set *types.MethodSet) (methods []method) {
	for key := range s.perPlatform {
		if t.Obj().Pkg() == s.pkg && key.receiver == t.Obj().Name() && ast.IsExported(key.name) {
			s.leftOut(key.receiver + "." + key.name)
		}
	}
	for selection := range set.Methods() {
		fn := selection.Obj().(*types.Func)
		sig := fn.Signature()
		concrete := sig.Recv() == nil || !types.IsInterface(sig.Recv().Type())
		// The standard library's structs gain methods from release to release.
		notTheAuthors := concrete && (s.standard[fn.Pkg()] || slices.Contains(boilerplateMethods, fn.Name()))
		isOperation := fn.Exported() && !strings.HasPrefix(fn.Name(), "WIP")
		if !isOperation || notTheAuthors || s.perPlatform[methodID{t.Obj().Name(), fn.Name()}] {
			continue
		}
		s.visitAll(sig.Params())
		s.visitAll(sig.Results())
		params, results := slices.Collect(sig.Params().Variables()), slices.Collect(sig.Results().Variables())
		if len(params) > 0 && isNamed(params[0], "context.Context") {
			params = params[1:]
		}
		if n := len(results); n > 0 && isError(results[n-1].Type()) {
			results = results[:n-1]
		}
		m := method{documented: documented{fn.Name(), s.doc(fn)}, params: names(params)}
		if len(results) > 1 {
			m.results = names(results)
		}
		methods = append(methods, m)
	}
	return methods
}

// isError looks for the method, since an unresolved type implements everything.
func isError(t types.Type) bool {
	m := types.NewMethodSet(t).Lookup(nil, "Error")
	return m != nil && m.Type().String() == "func() string"
}

func isNamed(v *types.Var, name string) bool { return types.Unalias(v.Type()).String() == name }

// names returns nil if no variable has a name. A blank among others is kept, so
// that set-up can say which one lacks it.
func names(vars []*types.Var) []string {
	var all []string
	for _, v := range vars {
		all = append(all, v.Name())
	}
	if !slices.ContainsFunc(all, func(name string) bool { return name != "" && name != "_" }) {
		return nil
	}
	return all
}
