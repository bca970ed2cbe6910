package tree

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// child returns n's child at path: a named field first, then an item of a
// collection, then what WIPChild finds.
func (n *Node) child(path wip.Path) (*Node, error) {
	found, err := n.lookup(path.Name())
	if err != nil {
		return nil, err
	}
	c := new(Node)
	return c, n.adopt(c, path, &found, n.shape)
}

func (n *Node) lookup(name string) (found candidate, err error) {
	var ok bool
	switch {
	case n.site != nil && n.site.remote != nil: // the other Host will say
		return found, nil
	case n.folder != nil:
		found.Child, ok = n.folder.Lookup(n.parent.value, name)
	case n.shape != nil:
		for _, b := range n.shape.layout.Branches {
			if !b.Inline && b.Name == name && b.Many {
				return candidate{folder: b}, nil
			} else if !b.Inline && b.Name == name {
				found.Child, ok = b.One(n.value)
			}
		}
		for _, b := range n.shape.layout.Branches {
			if b.Inline && !ok {
				found.Child, ok = b.Lookup(n.value, name)
			}
		}
	}
	if finder, finds := n.finder(); finds && !ok {
		if found.Value, err = finder.WIPChild(n.Context(), name); err != nil {
			return found, n.visit.failed(err, "WIPChild", n.path)
		}
		ok, found.loaded = !isNil(found.Value), true
	}
	if !ok {
		return found, ErrAbsent
	}
	return found, nil
}

// errCrowded means that a collection has more items than may be listed.
var errCrowded = errors.New("too many children")

// A candidate is a child that has no Node yet.
type candidate struct {
	codec.Child
	folder *codec.Branch
	remote *wip.Observation
	loaded bool // it comes from WIPChild or WIPChildren
}

// candidates lists n's indexable children in the order in which lookup tries
// them. It gives up on a collection that has more than room items.
func (n *Node) candidates(room int) ([]candidate, error) {
	var all []candidate
	collect := func(b *codec.Branch, holder any) error {
		if b.Len(holder) > room {
			return errCrowded
		}
		items := b.All(holder)
		all = append(make([]candidate, 0, len(all)+len(items)), all...)
		for _, item := range items {
			all = append(all, candidate{Child: item})
		}
		return nil
	}
	switch {
	case n.remote != nil:
		for i := range n.remote.seen.Children {
			seen := &n.remote.seen.Children[i]
			all = append(all, candidate{Child: codec.Child{Name: seen.Object.Name}, remote: seen})
		}
		return all, nil
	case n.folder != nil && !n.folder.Unlisted:
		err := collect(n.folder, n.parent.value)
		return all, err
	case n.shape == nil:
		return nil, nil
	}
	for _, b := range n.shape.layout.Branches {
		if b.Many && !b.Inline {
			all = append(all, candidate{Child: codec.Child{Name: b.Name}, folder: b})
		} else if !b.Many && !b.Unlisted {
			if one, ok := b.One(n.value); ok {
				all = append(all, candidate{Child: one})
			}
		}
	}
	for _, b := range n.shape.layout.Branches {
		if b.Inline && !b.Unlisted {
			if err := collect(b, n.value); err != nil {
				return nil, err
			}
		}
	}
	finder, _ := n.finder()
	if lister, ok := finder.(Lister); ok {
		listed, err := lister.WIPChildren(n.Context())
		if err != nil {
			return nil, n.visit.failed(err, "WIPChildren", n.path)
		}
		all = append(make([]candidate, 0, len(all)+len(listed)), all...)
		for _, c := range listed {
			if !isNil(c.Value) {
				all = append(all, candidate{Child: codec.Child{Name: c.Name, Value: c.Value}, loaded: true})
			}
		}
	}
	return all, nil
}

// children returns the Nodes of n's indexable children, but for those that mounts shadow. One
// that its name could not reach is left out, and logged: a single bad key must
// not take the listing from everyone.
func (n *Node) children(room int, mounts []*slot) ([]Node, error) {
	all, err := n.candidates(room)
	if len(all) == 0 || err != nil {
		return nil, err
	}
	size := 0
	for i := range all {
		size += len(n.path) + 1 + len(all[i].Name)
	}
	var paths strings.Builder
	paths.Grow(size)
	nodes, names, like := make([]Node, 0, len(all)), nameSet{ordered: true}, n.shape
	shadowed := map[wip.Path]bool{}
	for _, s := range mounts {
		shadowed[s.path] = true
	}
	var unreachable []string
	for i := range all {
		c := &all[i]
		if !wip.ValidName(c.Name) || !names.add(c.Name, nodes) {
			unreachable = append(unreachable, c.Name)
			continue
		}
		start := paths.Len()
		paths.WriteString(strings.TrimSuffix(string(n.path), "/"))
		paths.WriteByte('/')
		paths.WriteString(c.Name)
		path := wip.Path(paths.String()[start:])
		if len(shadowed) > 0 && shadowed[path] {
			continue
		}
		nodes = nodes[:len(nodes)+1]
		node := &nodes[len(nodes)-1]
		if err := n.adopt(node, path, c, like); err != nil {
			return nil, err
		}
		like = node.shape
	}
	if len(unreachable) > 0 {
		n.visit.policy.Warn(n.Context(), "children left out of a listing", n.path, fmt.Errorf(
			`%d names, such as %s, are repeated, empty, ".", "..", not UTF-8, or have a "/"`, len(unreachable), jsonio.Show(unreachable[0])))
	}
	return nodes, nil
}

// A nameSet finds repeated names. While they come in order it needs no memory.
type nameSet struct {
	ordered bool
	last    string
	seen    map[string]bool
}

// add reports whether name is new. Earlier holds the Nodes of the names so far.
func (s *nameSet) add(name string, earlier []Node) bool {
	if s.ordered && name > s.last {
		s.last = name
		return true
	}
	if s.ordered {
		s.ordered, s.seen = false, make(map[string]bool, cap(earlier))
		for i := range earlier {
			s.seen[earlier[i].path.Name()] = true
		}
	}
	size := len(s.seen)
	s.seen[name] = true
	return len(s.seen) > size
}
