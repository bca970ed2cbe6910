package gen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
)

// A directive is a comment line, such as //wip:enum, that overrides a rule.
type directive string

const (
	forceEnum directive = "enum"
	noEnum    directive = "noenum"
	include   directive = "include"
	ignore    directive = "ignore"
)

type directives map[types.Object][]directive

func (d directives) has(obj types.Object, want directive) bool { return slices.Contains(d[obj], want) }

var directiveLine = regexp.MustCompile(`^//\s*wip:([a-z]\S*)`)

// readDirectives refuses any directive that would have no effect.
func readDirectives(t *target) (directives, error) {
	about := map[*ast.CommentGroup][]types.Object{}
	for _, name := range t.pkg.Scope().Names() {
		obj := t.pkg.Scope().Lookup(name)
		c := t.comments[obj.Pos()]
		about[c.above] = append(about[c.above], obj)
		about[c.trailing] = append(about[c.trailing], obj)
	}
	marks := directives{}
	var errs []error
	for _, file := range t.portable {
		for _, group := range file.Comments {
			for _, line := range group.List {
				match := directiveLine.FindStringSubmatch(line.Text)
				if match == nil {
					continue
				}
				if err := marks.add(directive(match[1]), about[group]); err != nil {
					errs = append(errs, fmt.Errorf("%s: //wip:%s %w", t.fset.Position(line.Pos()), match[1], err))
				}
			}
		}
	}
	return marks, errors.Join(errs...)
}

func (d directives) add(word directive, objects []types.Object) error {
	var onType, onConstant bool
	if len(objects) > 0 {
		name, ok := objects[0].(*types.TypeName)
		onType = ok && !name.IsAlias()
		_, onConstant = objects[0].(*types.Const)
	}
	switch {
	case !slices.Contains([]directive{forceEnum, noEnum, include, ignore}, word):
		return errors.New("is no directive; use //wip:enum, //wip:noenum, //wip:include or //wip:ignore")
	case word == ignore && !onType && !onConstant:
		return errors.New(`belongs in the comment of a type or a constant; leave out a method with registry.Omit, and a field with json:"-"`)
	case word != ignore && !onType:
		return errors.New("belongs in the comment of a type; move it there")
	}
	for _, obj := range objects {
		d[obj] = append(d[obj], word)
		enumAndNot := d.has(obj, forceEnum) && d.has(obj, noEnum)
		ignoredAndWanted := d.has(obj, ignore) && (d.has(obj, include) || d.has(obj, forceEnum))
		if enumAndNot || ignoredAndWanted {
			return errors.New("contradicts another directive; keep one")
		}
	}
	return nil
}
