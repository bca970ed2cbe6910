package conformance

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// A visit is an Object and where it was seen.
type visit struct {
	path   wip.Path
	object wip.Object
	leaf   bool // it is known to list no children
}

// A listing holds the children of one Object that the crawl has yet to visit.
type listing struct {
	parent   wip.Path
	children []wip.Observation
}

// A step is the visit of one path, and the entry of a listing that led there.
type step struct {
	path   wip.Path
	listed *wip.Object // nil where the crawl starts
	seen   wip.Observation
	err    error
}

// childrenPerRound is how many children a listing gives to each round of the crawl.
const childrenPerRound = 8

func (c *checker) crawl() {
	var (
		steps    []step
		open     []listing
		taken    = map[wip.Path]bool{}
		overflow bool
	)
	take := func(path wip.Path, listed *wip.Object) {
		if !taken[path] {
			taken[path] = true
			steps = append(steps, step{path: path, listed: listed})
		}
	}
	for _, path := range c.Paths {
		take(path, nil)
	}
	for len(steps)+len(open) > 0 && c.ctx.Err() == nil {
		room := max(c.MaxObjects-len(taken), 0)
		inParallel(len(steps), func(i int) {
			s := &steps[i]
			c.walk(s)
			if len(s.seen.Children) > room {
				s.seen.Children = slices.Clone(s.seen.Children[:room+1])
			}
		})
		for _, s := range steps {
			if s.err != nil {
				continue
			}
			if s.listed != nil {
				c.checkRef(visit{path: s.path, object: *s.listed})
			}
			v := visit{s.path, s.seen.Object, s.seen.Children != nil && len(s.seen.Children) == 0}
			c.checkRef(v)
			c.visited = append(c.visited, v)
			open = append(open, listing{s.path, s.seen.Children})
		}
		steps = nil
		for i := range open {
			l := &open[i]
			for n := 0; n < childrenPerRound && len(l.children) > 0; n++ {
				child := &l.children[0].Object
				l.children = l.children[1:]
				if len(taken) >= c.MaxObjects {
					overflow, l.children = true, nil
				} else if wip.ValidName(child.Name) {
					take(l.parent.Child(child.Name), child)
				}
			}
		}
		open = slices.DeleteFunc(open, func(l listing) bool { return len(l.children) == 0 })
	}
	if overflow {
		c.skip(RuleObservation, textview.Path(c.Paths[0]), "the crawl stopped at its limit of %d Objects", c.MaxObjects)
	}
}

// walk observes a step's Object, with its children if they can be had.
func (c *checker) walk(s *step) {
	where := textview.Path(s.path)
	if s.seen, s.err = c.observe(s.path, 1); s.err == nil {
		return
	}
	switch {
	case wip.CodeOf(s.err) != wip.CodeNotFound:
		c.expect(RuleObservation, where, "observe with its children", s.err)
		s.seen, s.err = c.observe(s.path, 0)
	case s.listed == nil:
		c.stop(fmt.Errorf("%s: %w", where, s.err))
	case c.stillListed(s.path):
		c.breach(RuleObservation, where, "its parent lists it, but at its own path it is not_found")
	}
}

func (c *checker) stillListed(path wip.Path) bool {
	parent, _ := c.host.Observe(c.ctx, path.Parent(), 1)
	return slices.ContainsFunc(parent.Children, func(child wip.Observation) bool { return child.Object.Name == path.Name() })
}

// observe returns an observation even if it has noted a breach in it.
func (c *checker) observe(path wip.Path, depth uint32) (wip.Observation, error) {
	o, err := c.host.Observe(c.ctx, path, depth)
	if err == nil {
		if breach := wire.CheckObservation(path, depth, &o); breach != nil {
			c.breach(RuleObservation, fmt.Sprintf("%s at depth %d", textview.Path(path), depth), "%v", breach)
		}
	}
	return o, err
}

// checkRef holds an Object to the last one that was seen with its ref.
func (c *checker) checkRef(v visit) {
	if !v.object.Ref.Present {
		return
	}
	switch other, seen := c.refs[v.object.Ref.Value]; {
	case seen && other.object.Name != v.object.Name:
		c.breach(RuleRef, textview.Path(v.path), "it has the ref of %s, and one ref has one name", textview.Path(other.path))
		return
	case seen && wire.Contradict(&other.object, &v.object):
		c.breach(RuleRef, textview.Path(v.path), "its description or Interface list changed under the same ref and validator")
	}
	c.refs[v.object.Ref.Value] = v
}

// checkDepths tries the depths that the crawl does not use.
func (c *checker) checkDepths() {
	try := func(path wip.Path, depth uint32) {
		o, err := c.observe(path, depth)
		if err == nil {
			c.checkRef(visit{path: path, object: o.Object})
		} else if code := wip.CodeOf(err); code != wip.CodeNotFound && code != wip.CodeResourceLimitExceeded {
			c.expect(RuleObservation, textview.Path(path), fmt.Sprintf("observe at depth %d", depth), err)
		}
	}
	try(c.visited[0].path, 0)
	try(c.visited[0].path, 2)
	if i := slices.IndexFunc(c.visited, func(v visit) bool { return v.leaf }); i >= 0 {
		try(c.visited[i].path, math.MaxUint32)
	}
}

// checkAbsences asks for what should not be there. A Host may have an Object for
// any name at all, so an observation that is valid is no breach; but one that
// decodes or folds a path gives itself away by the name or the ref.
func (c *checker) checkAbsences() {
	const objects = 20
	for _, v := range c.visited[:min(len(c.visited), objects)] {
		paths := []wip.Path{v.path.Child(absent)}
		if name := v.path.Name(); name != "" && name[0] < 0x80 {
			paths = append(paths, v.path.Parent().Child(fmt.Sprintf("%%%02x%s", name[0], name[1:])), v.path.Parent().Child(strings.ToUpper(name)))
		}
		for _, path := range paths {
			if o, err := c.observe(path, 0); err == nil {
				c.checkRef(visit{path: path, object: o.Object})
			} else {
				c.expect(RuleObservation, textview.Path(path), "observe of an absent Object", err, wip.CodeNotFound)
			}
		}
	}
	start := c.visited[0].path
	for _, scope := range []wip.Path{start, start.Child(absent)} {
		_, err := c.host.FetchInterface(c.ctx, wip.Reference{Scope: scope, Name: absent})
		c.expect(RuleInterface, "scope "+jsonio.Show(scope), "fetch of an absent Interface", err, wip.CodeInterfaceNotFound)
	}
}
