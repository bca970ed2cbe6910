package gen

import (
	"go/ast"
	"iter"
)

// specs yields a file's top-level specs, each with the declaration that holds it.
func specs(file *ast.File) iter.Seq2[*ast.GenDecl, ast.Spec] {
	return func(yield func(*ast.GenDecl, ast.Spec) bool) {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok {
				for _, spec := range decl.Specs {
					if !yield(decl, spec) {
						return
					}
				}
			}
		}
	}
}

func namesOf(spec ast.Spec) []*ast.Ident {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		return []*ast.Ident{spec.Name}
	case *ast.ValueSpec:
		return spec.Names
	}
	return nil
}

// typeIdent returns the name in T, *T, p.T, T[A] or the conversion T(x), or nil.
func typeIdent(expr ast.Expr) *ast.Ident {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr
	case *ast.SelectorExpr:
		return expr.Sel
	case *ast.StarExpr:
		return typeIdent(expr.X)
	case *ast.IndexExpr:
		return typeIdent(expr.X)
	case *ast.IndexListExpr:
		return typeIdent(expr.X)
	case *ast.CallExpr:
		return typeIdent(expr.Fun)
	}
	return nil
}
