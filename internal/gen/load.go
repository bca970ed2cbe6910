package gen

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A target is a package to generate for.
type target struct {
	*loader
	source
	dir  string
	pkg  *types.Package
	info *types.Info
}

// A loader type-checks packages from their portable files. The types that
// go/packages offers are those of one platform, and need a package that compiles.
type loader struct {
	fset     *token.FileSet
	checked  map[string]*types.Package // by ID
	standard map[*types.Package]bool
	comments map[token.Pos]comment // by the position of the name that they are about
}

func load(ctx context.Context, dir string, patterns []string) ([]*target, error) {
	l := &loader{
		fset: token.NewFileSet(), checked: map[string]*types.Package{},
		standard: map[*types.Package]bool{}, comments: map[token.Pos]comment{},
	}
	var exact, wildcards []string
	for _, pattern := range patterns {
		if strings.Contains(pattern, "...") || pattern == "all" || pattern == "work" {
			wildcards = append(wildcards, pattern)
		} else {
			exact = append(exact, pattern)
		}
	}
	named, err := list(ctx, dir, exact)
	if err != nil {
		return nil, err
	}
	matched, err := list(ctx, dir, wildcards)
	if err != nil {
		return nil, err
	}
	// A package with no directory stays, so that its error is reported.
	matched = slices.DeleteFunc(matched, func(p *packages.Package) bool { return p.Dir != "" && !usesGen(p) })
	var targets []*target
	for _, p := range slices.Concat(named, matched) {
		if slices.ContainsFunc(targets, func(t *target) bool { return t.dir == p.Dir }) {
			continue
		}
		t, err := l.target(p)
		if err != nil {
			return nil, err
		}
		targets = append(targets, t)
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("no package in %s uses wip gen; name one by its directory", strings.Join(patterns, " "))
	}
	return targets, nil
}

// list asks the go command for the packages that the patterns name, if there are any.
func list(ctx context.Context, dir string, patterns []string) ([]*packages.Package, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	const mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule
	return packages.Load(&packages.Config{Context: ctx, Dir: dir, Mode: mode}, patterns...)
}

func (l *loader) target(p *packages.Package) (*target, error) {
	if err := missing(p); err != nil {
		return nil, err
	}
	if !isOwn(p) {
		return nil, fmt.Errorf("%s is no package of the current module; name one by its directory", p.PkgPath)
	}
	src, err := readSource(l.fset, p.Dir, true)
	if err != nil {
		return nil, err
	}
	if len(src.portable) == 0 {
		return nil, fmt.Errorf("%s has no file without build constraints; declare its types in one", p.PkgPath)
	}
	t := &target{loader: l, source: src, dir: p.Dir, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}}
	t.pkg, err = l.check(p, src.portable, t.info)
	return t, err
}

func isOwn(p *packages.Package) bool { return p.Module != nil && p.Module.Main }

// missing returns why the go command could not find p.
func missing(p *packages.Package) error {
	if len(p.GoFiles)+len(p.IgnoredFiles) > 0 || len(p.Errors) == 0 {
		return nil
	}
	return errors.New(strings.Join(strings.Fields(p.Errors[0].Msg), " "))
}

func (l *loader) dependency(p *packages.Package) (*types.Package, error) {
	if pkg := l.checked[p.ID]; pkg != nil {
		return pkg, nil
	}
	if err := missing(p); err != nil {
		return nil, err
	}
	src, err := readSource(l.fset, p.Dir, false)
	if err != nil {
		return nil, err
	}
	pkg, err := l.check(p, src.portable, nil)
	l.checked[p.ID] = pkg
	l.standard[pkg] = p.Module == nil
	return pkg, err
}

type imports map[string]*types.Package

func (m imports) Import(path string) (*types.Package, error) { return m[path], nil }

// check looks into function bodies only if there is an info to fill.
func (l *loader) check(p *packages.Package, files []*ast.File, info *types.Info) (*types.Package, error) {
	imported := imports{"unsafe": types.Unsafe}
	for _, file := range files {
		for _, spec := range file.Imports {
			path := importPath(spec)
			if imported[path] != nil {
				continue
			}
			if p.Imports[path] == nil {
				return nil, fmt.Errorf("%s: %s cannot be imported; see what go vet says", l.fset.Position(spec.Pos()), path)
			}
			pkg, err := l.dependency(p.Imports[path])
			if err != nil {
				return nil, err
			}
			imported[path] = pkg
		}
		// The standard library's comments would tie the output to a release of Go.
		if p.Module != nil {
			indexComments(file, l.comments)
		}
	}
	config := types.Config{Importer: imported, IgnoreFuncBodies: info == nil, Error: func(error) {}}
	pkg, _ := config.Check(p.PkgPath, l.fset, files, info)
	if pkg.Name() == "" {
		pkg.SetName(p.Name)
	}
	return pkg, nil
}
