package gen

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A source is the files of a package, less the generated one.
type source struct {
	portable    []*ast.File // built on every platform, with any tags
	constrained []*ast.File
	tests       []*ast.File
}

// readSource parses the package in dir: all its files, or only the portable ones.
func readSource(fset *token.FileSet, dir string, all bool) (source, error) {
	var src source
	entries, err := os.ReadDir(dir)
	if err != nil {
		return src, err
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || filepath.Ext(name) != ".go" || name == fileName || name[0] == '_' || name[0] == '.' {
			continue
		}
		test := strings.HasSuffix(name, "_test.go")
		plainName := !test && !namesPlatform(name)
		if !plainName && !all {
			continue
		}
		file, err := parser.ParseFile(fset, filepath.Join(dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		switch {
		case file == nil:
			return src, err
		case test:
			src.tests = append(src.tests, file)
		case !plainName || hasConstraint(file):
			src.constrained = append(src.constrained, file)
		case err != nil:
			return src, err
		default:
			src.portable = append(src.portable, file)
		}
	}
	// External tests, and programs under "//go:build ignore", are other packages.
	foreign := func(f *ast.File) bool { return len(src.portable) > 0 && f.Name.Name != src.portable[0].Name.Name }
	src.constrained, src.tests = slices.DeleteFunc(src.constrained, foreign), slices.DeleteFunc(src.tests, foreign)
	return src, nil
}

// namesPlatform reports whether a file's name ends in a GOOS or a GOARCH.
func namesPlatform(name string) bool {
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	match, _ := nowhere.MatchFile("", name)
	return !match
}

func hasConstraint(file *ast.File) bool {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Pos() < file.Package && (constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text)) {
				return true
			}
		}
	}
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" })
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

var generateLine = regexp.MustCompile(`(?m)^//go:generate .*\bwip(@\S+)? gen\b`)

// usesGen reports whether p has the generated file, or a line that asks for it.
func usesGen(p *packages.Package) bool {
	return isOwn(p) && slices.ContainsFunc(slices.Concat(p.GoFiles, p.IgnoredFiles), func(path string) bool {
		text, _ := os.ReadFile(path) // the go command has just read it
		return filepath.Base(path) == fileName || generateLine.Match(text)
	})
}

// declares reports whether any file has the name at package level.
func (s *source) declares(name string) bool {
	for _, file := range slices.Concat(s.portable, s.constrained, s.tests) {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.Name == name {
				return true
			}
		}
		for _, spec := range specs(file) {
			if slices.ContainsFunc(namesOf(spec), func(id *ast.Ident) bool { return id.Name == name }) {
				return true
			}
		}
	}
	return false
}
