package gen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A constant is one of a named type of the target.
type constant struct {
	*types.Const
	block *ast.GenDecl
	value ast.Expr // its own, or the one that it repeats
}

// findEnums returns the values of each type that is an enum.
func findEnums(t *target, marks directives) (map[*types.TypeName][]constant, error) {
	all := constantsByType(t, marks)
	partial := typesOfConstants(t.constrained) // some platforms have more of their values
	enums := map[*types.TypeName][]constant{}
	var errs []error
	for _, name := range t.pkg.Scope().Names() {
		obj, ok := t.pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok || marks.has(obj, noEnum) {
			continue
		}
		switch constants, forced := all[obj], marks.has(obj, forceEnum); {
		case forced && partial[name]:
			errs = append(errs, fmt.Errorf("%s: %s has constants in a file with build constraints; move them, or use registry.Enum", t.fset.Position(obj.Pos()), name))
		case forced && len(constants) == 0:
			errs = append(errs, fmt.Errorf("%s: %s has //wip:enum and no constants; declare some of that type", t.fset.Position(obj.Pos()), name))
		case forced:
			enums[obj] = constants
		case !partial[name]:
			enums[obj] = inferredEnum(obj, constants)
		}
	}
	return enums, errors.Join(errs...)
}

// constantsByType leaves out second names for a value, as in Default = Medium.
func constantsByType(t *target, marks directives) map[*types.TypeName][]constant {
	all := map[*types.TypeName][]constant{}
	for _, file := range t.portable {
		var values []ast.Expr
		for block, spec := range specs(file) {
			if block.Tok != token.CONST {
				continue
			}
			if own := spec.(*ast.ValueSpec).Values; own != nil {
				values = own
			}
			for i, name := range namesOf(spec) {
				c, ok := t.info.Defs[name].(*types.Const)
				if !ok || name.Name == "_" || i >= len(values) || marks.has(c, ignore) {
					continue
				}
				named, ok := types.Unalias(c.Type()).(*types.Named)
				if !ok || named.TypeArgs().Len() > 0 {
					continue
				}
				id, _ := ast.Unparen(values[i]).(*ast.Ident)
				first := t.info.Uses[id]
				isSecondName := first != nil && types.Identical(first.Type(), named) && !marks.has(first, ignore)
				if !isSecondName {
					all[named.Obj()] = append(all[named.Obj()], constant{c, block, values[i]})
				}
			}
		}
	}
	return all
}

// typesOfConstants returns the type names that the files' constants spell out.
func typesOfConstants(files []*ast.File) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		for block, spec := range specs(file) {
			if spec, ok := spec.(*ast.ValueSpec); ok && block.Tok == token.CONST {
				for _, expr := range append([]ast.Expr{spec.Type}, spec.Values...) {
					if id := typeIdent(expr); id != nil {
						names[id.Name] = true
					}
				}
			}
		}
	}
	return names
}

// inferredEnum returns the type's values if its constants read as a closed list:
// two or more in one block, which are strings or count up with iota. An enum
// refuses every other value, so any doubt leaves the type as it is.
func inferredEnum(obj *types.TypeName, constants []constant) []constant {
	if slices.ContainsFunc(constants, func(c constant) bool { return c.block != constants[0].block }) {
		return nil
	}
	basic, _ := obj.Type().Underlying().(*types.Basic)
	switch {
	case basic == nil:
		return nil
	case basic.Info()&types.IsString != 0:
	case basic.Info()&types.IsInteger == 0 || slices.ContainsFunc(constants, func(c constant) bool { return !isIota(c.value) }):
		return nil
	case len(constants) > 1 && constants[len(constants)-2].Exported() && !constants[len(constants)-1].Exported():
		constants = constants[:len(constants)-1] // it counts the others, as numColors does
	}
	if len(constants) < 2 {
		return nil
	}
	return constants
}

// isIota reports whether expr is iota, perhaps converted or off by one. With a
// larger offset, as in iota + 8080, the numbers mean something.
func isIota(expr ast.Expr) bool {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr.Name == "iota"
	case *ast.CallExpr:
		return len(expr.Args) == 1 && isIota(expr.Args[0])
	case *ast.BinaryExpr:
		return slices.Contains([]string{"iota + 1", "1 + iota", "iota - 1"}, types.ExprString(expr))
	}
	return false
}
