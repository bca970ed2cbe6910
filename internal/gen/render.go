package gen

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	modulePath   = "github.com/wipgo/wipgo"
	registryPath = modulePath + "/registry"
	hostPath     = modulePath + "/wiphost"
	wipPath      = modulePath + "/wip"
)

// A renderer writes entries as Go.
type renderer struct {
	*target
	imports map[string]string // path to name
}

func render(t *target, entries []*entry) ([]byte, error) {
	r := &renderer{target: t, imports: map[string]string{}}
	registry := r.importName(registryPath, "registry")
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.typ.String(), b.typ.String()) })
	var body bytes.Buffer
	for _, e := range entries {
		if !r.canName(e.typ) {
			continue
		}
		if options := e.options(); len(options) > 0 {
			fmt.Fprintf(&body, "%s.For[%s](\n", registry, types.TypeString(e.typ, r.qualifier))
			for _, option := range options {
				fmt.Fprintf(&body, "%s.%s,\n", registry, option)
			}
			body.WriteString("),\n")
		}
		for _, c := range e.constants {
			fmt.Fprintf(&body, "%s.Constant(%s, %q, %q),\n", registry, c.name, c.name, c.doc)
		}
	}
	return format.Source(fmt.Appendf(nil, `%s

package %s

%s

// %s gives a Host what reflection cannot see of this package: comments,
// names and constants. Pass it to wiphost.Declare.
var %[4]s = %s.Options(
%s)
`, header, t.pkg.Name(), r.importDeclaration(), valueName, registry, &body))
}

func (e *entry) options() (options []string) {
	add := func(option, first string, others ...string) {
		args := strconv.Quote(first)
		for _, arg := range others {
			args += ", " + strconv.Quote(arg)
		}
		options = append(options, option+"("+args+")")
	}
	if e.doc != "" {
		add("Doc", e.doc)
	}
	for _, f := range e.fields {
		add("FieldDoc", f.name, f.doc)
	}
	for _, m := range e.methods {
		if m.doc != "" {
			add("MethodDoc", m.name, m.doc)
		}
		if m.params != nil {
			add("Params", m.name, m.params...)
		}
		if m.results != nil {
			add("Results", m.name, m.results...)
		}
	}
	return options
}

// canName reports whether the file can spell t, with no import that its package
// does not have already.
func (r *renderer) canName(t types.Type) bool {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		obj := t.Obj()
		reachable := obj.Pkg() == nil || obj.Parent() == obj.Pkg().Scope() &&
			(obj.Pkg() == r.pkg || obj.Exported() && slices.Contains(r.pkg.Imports(), obj.Pkg()))
		return reachable && !slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), func(arg types.Type) bool { return !r.canName(arg) })
	case *types.Basic:
		return t.Kind() != types.Invalid && t.Kind() != types.UnsafePointer
	case *types.Interface:
		return t.Empty()
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool {
			return !f.Exported() && f.Pkg() != r.pkg || !r.canName(f.Type())
		})
	case *types.Array:
		return t.Len() >= 0 && r.canName(t.Elem())
	case *types.Map:
		return r.canName(t.Key()) && r.canName(t.Elem())
	case interface{ Elem() types.Type }:
		return r.canName(t.Elem())
	}
	return false
}

func (r *renderer) qualifier(pkg *types.Package) string {
	if pkg == r.pkg {
		return ""
	}
	return r.importName(pkg.Path(), pkg.Name())
}

// importName returns a name for the import that nothing else in the package has.
func (r *renderer) importName(path, name string) string {
	if known := r.imports[path]; known != "" {
		return known
	}
	taken := slices.Collect(maps.Values(r.imports))
	candidate := name
	for n := 2; r.declares(candidate) || slices.Contains(taken, candidate); n++ {
		candidate = name + strconv.Itoa(n)
	}
	r.imports[path] = candidate
	return candidate
}

// importDeclaration puts the standard library first, as goimports does.
func (r *renderer) importDeclaration() string {
	var standard, others string
	for _, p := range slices.Sorted(maps.Keys(r.imports)) {
		line := strconv.Quote(p) + "\n"
		if name := r.imports[p]; name != path.Base(p) {
			line = name + " " + line
		}
		if first, _, _ := strings.Cut(p, "/"); strings.Contains(first, ".") {
			others += line
		} else {
			standard += line
		}
	}
	if len(r.imports) == 1 {
		return "import " + others
	}
	return "import (\n" + standard + "\n" + others + ")"
}
