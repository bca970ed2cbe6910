package engine

import (
	"fmt"
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// children returns the Nodes of n's indexable children, but for those whose places
// the mounts take. One that its name could not reach is left out, and logged: a
// single bad key must not take the listing from everyone.
func (n *Node) children(limit int, mounts []*slot) (nodes []Node, more bool, err error) {
	listed, more, err := n.object.Children(n, limit)
	if err != nil || len(listed) == 0 {
		return nil, more, err
	}
	taken := map[string]bool{}
	for _, s := range mounts {
		taken[s.path.Name()] = true
	}
	paths := newChildPaths(n.path, listed)
	names := nameSet{inOrder: true}
	nodes = make([]Node, 0, len(listed))
	var unreachable []string
	for _, child := range listed {
		switch {
		case !wip.ValidName(child.Name) || !names.add(child.Name, nodes):
			unreachable = append(unreachable, child.Name)
		case !taken[child.Name]:
			nodes = nodes[:len(nodes)+1]
			nodes[len(nodes)-1].becomeChild(n, paths.of(child.Name), child.Object)
		}
	}
	if len(unreachable) > 0 {
		n.Warn("children left out of a listing", fmt.Errorf(
			`%d names, such as %s, are repeated, empty, ".", "..", not UTF-8, or have a "/"`, len(unreachable), jsonio.Show(unreachable[0])))
	}
	return nodes, more, nil
}

// childPaths cuts the paths of one parent's children from one allocation.
type childPaths struct {
	prefix string
	all    *strings.Builder
}

func newChildPaths(parent wip.Path, children []Child) childPaths {
	size := 0
	for _, child := range children {
		size += len(parent) + 1 + len(child.Name)
	}
	p := childPaths{strings.TrimSuffix(string(parent), "/"), new(strings.Builder)}
	p.all.Grow(size)
	return p
}

func (p childPaths) of(name string) wip.Path {
	start := p.all.Len()
	p.all.WriteString(p.prefix)
	p.all.WriteByte('/')
	p.all.WriteString(name)
	return wip.Path(p.all.String()[start:])
}

// A nameSet finds repeated names. While they come in order it needs no memory.
type nameSet struct {
	inOrder bool
	last    string
	seen    map[string]bool
}

// add reports whether name is new. Earlier holds the Nodes of the names so far.
func (s *nameSet) add(name string, earlier []Node) bool {
	if s.inOrder && name > s.last {
		s.last = name
		return true
	}
	if s.inOrder {
		s.inOrder, s.seen = false, make(map[string]bool, cap(earlier))
		for i := range earlier {
			s.seen[earlier[i].path.Name()] = true
		}
	}
	size := len(s.seen)
	s.seen[name] = true
	return len(s.seen) > size
}
