// Package pattern matches paths against patterns in which "*" stands for any one
// name. Scopes and policies both use it, so they cannot disagree.
package pattern

import (
	"strings"

	"github.com/wipgo/wipgo/internal/paths"
	"github.com/wipgo/wipgo/wip"
)

// A Pattern is a well-formed path, some of whose names may be "*".
type Pattern wip.Path

const anyName = "*"

// IsLiteral reports whether p has no "*", and so matches only itself.
func (p Pattern) IsLiteral() bool { return !strings.Contains(string(p)+"/", "/"+anyName+"/") }

// Matches reports whether path is one that p stands for.
func (p Pattern) Matches(path wip.Path) bool {
	ancestor, found := p.Ancestor(path)
	return found && ancestor == path
}

// Ancestor returns the path that matches p and is path or lies above it.
func (p Pattern) Ancestor(path wip.Path) (wip.Path, bool) {
	inPattern, inPath := commonStart(wip.Path(p), path, fits)
	return inPath, inPattern == wip.Path(p)
}

// Reaches reports whether p matches path, or a path above or below it.
func (p Pattern) Reaches(path wip.Path) bool {
	inPattern, inPath := commonStart(wip.Path(p), path, fits)
	return inPattern == wip.Path(p) || inPath == path
}

// Overlaps reports whether some path matches both patterns.
func (p Pattern) Overlaps(other Pattern) bool {
	eitherFits := func(a, b string) bool { return fits(a, b) || fits(b, a) }
	inP, inOther := commonStart(wip.Path(p), wip.Path(other), eitherFits)
	return inP == wip.Path(p) && inOther == wip.Path(other)
}

func fits(patternName, name string) bool { return patternName == anyName || patternName == name }

// commonStart walks down a and b together for as long as their names agree, and
// returns how far it got in each.
func commonStart(a, b wip.Path, agree func(nameA, nameB string) bool) (inA, inB wip.Path) {
	inA, inB = wip.Root, wip.Root
	for inA != a && inB != b {
		nextA, nextB := paths.Toward(inA, a), paths.Toward(inB, b)
		if !agree(nextA.Name(), nextB.Name()) {
			break
		}
		inA, inB = nextA, nextB
	}
	return inA, inB
}

// Stem returns the path that all of p's matches lie at or below: p up to its first "*".
func (p Pattern) Stem() wip.Path {
	stem, _, _ := strings.Cut(string(p)+"/", "/"+anyName+"/")
	if stem = strings.TrimSuffix(stem, "/"); stem == "" {
		return wip.Root
	}
	return wip.Path(stem)
}
