package tree

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// Limits bounds an observation.
type Limits struct {
	Objects int
	Levels  int
}

// An observer builds one observation.
type observer struct {
	visit  *Visit
	limits Limits
	depth  uint32 // that was asked for
	count  int

	inquiries map[*site]*inquiry // to other Hosts

	// Objects that follow each other mostly list the same Interfaces, and their
	// refs and validators can share memory.
	references []wip.Reference
	tokens     strings.Builder
}

// Observe returns the Object at path and its indexable children down to depth.
// It takes the guards of the mounts that it meets one after another.
func (v *Visit) Observe(path wip.Path, depth uint32, limits Limits) (wip.Observation, error) {
	o := observer{visit: v, limits: limits, depth: depth}
	var out wip.Observation
	err := o.at(path, depth, &out)
	if errors.Is(err, errCrowded) {
		err = wip.ResourceLimitExceeded("the observation has more than the limit of %d Objects; ask for less depth", limits.Objects)
	}
	return out, err
}

// at observes the Object at path, and then the mounts below it.
func (o *observer) at(path wip.Path, depth uint32, out *wip.Observation) error {
	v, count := o.visit, o.count
	var waiting []Node
	var mounts []*slot
	err := v.Run(path, "", false, func(n *Node) (err error) {
		if mounts = nil; depth > 0 && n.parent == nil {
			mounts = v.tree.childrenOf(n.slot)
		}
		if o.count = count; n.site != nil && n.site.remote != nil {
			if err := o.fetch(n, depth); err != nil {
				return err
			}
		}
		if waiting, err = o.one(n, depth, mounts, out); err != nil || n.site.guardOrNone().locks != nil {
			return err
		}
		children := waiting
		waiting = nil
		return o.all(children, depth-1, out)
	})
	if err == nil {
		err = o.all(waiting, depth-1, out)
	}
	if err != nil {
		return err
	}
	for _, s := range mounts {
		v.cleared = path
		if err := o.keep(out, func(child *wip.Observation) error { return o.at(s.path, depth-1, child) }); err != nil {
			return err
		}
	}
	return nil
}

// keep adds the child that fill observes to parent, unless it is absent.
func (o *observer) keep(parent *wip.Observation, fill func(*wip.Observation) error) error {
	last, count := len(parent.Children), o.count
	parent.Children = append(parent.Children, wip.Observation{})
	err := fill(&parent.Children[last])
	if errors.Is(err, ErrAbsent) {
		parent.Children, o.count = parent.Children[:last], count
		return nil
	}
	return err
}

// all observes children. Their guard is held, unless each has its own lock.
func (o *observer) all(children []Node, depth uint32, parent *wip.Observation) error {
	for i := range children {
		n := &children[i]
		err := o.keep(parent, func(out *wip.Observation) error {
			var below []Node
			look := func() (err error) {
				if err = n.visible(); err == nil {
					below, err = o.one(n, depth, nil, out)
				}
				return err
			}
			if err := o.locking(n, look); err != nil {
				return err
			}
			return o.all(below, depth-1, out)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *observer) locking(n *Node, look func() error) error {
	if n.site.guard.locks == nil {
		return look()
	}
	key, err := n.lockKey()
	if err != nil {
		return err
	}
	return o.visit.under(n.site.guard, key, false, look)
}

// one fills in n's Object, and returns its children if depth asks for them.
func (o *observer) one(n *Node, depth uint32, mounts []*slot, out *wip.Observation) ([]Node, error) {
	var s Sight
	if err := n.Look(&s, true); err != nil {
		return nil, err
	}
	ref, err := n.ref()
	if err != nil {
		return nil, err
	}
	switch o.count++; {
	case o.count > o.limits.Objects:
		return nil, errCrowded
	case int64(o.depth-depth) > int64(o.limits.Levels):
		return nil, wip.ResourceLimitExceeded("the observation is deeper than the limit of %d levels; ask for less depth", o.limits.Levels)
	case o.count%64 == 0 && o.visit.Err() != nil:
		return nil, o.visit.Err()
	}
	*out = wip.Observation{Object: wip.Object{
		Name: n.path.Name(), Description: s.description, Interfaces: o.list(n, &s),
		Ref: o.text(&ref), Validator: o.text(&s.Validator),
	}}
	if depth == 0 {
		return nil, nil
	}
	room := o.limits.Objects - o.count
	if o.visit.policy.Visible != nil { // hidden children must not count
		room = math.MaxInt
	}
	children, err := n.children(room, mounts)
	out.Children = make([]wip.Observation, 0, min(len(children), o.limits.Objects))
	return children, err
}

func (o *observer) list(n *Node, s *Sight) []wip.Reference {
	if len(s.interfaces) == 0 {
		return s.foreign
	}
	refs := make([]wip.Reference, 0, 8)
	for _, i := range s.interfaces {
		ref, _ := i.At(n.path)
		refs = append(refs, ref)
	}
	if !slices.Equal(refs, o.references) {
		o.references = slices.Clip(slices.Clone(refs))
	}
	return o.references
}

func (o *observer) text(t *Token) wip.Optional {
	if t.Text() == nil {
		return wip.Optional{}
	}
	if o.tokens.Cap()-o.tokens.Len() < len(t) {
		o.tokens = strings.Builder{}
		o.tokens.Grow(2 * len(t) * min(o.count, 100))
	}
	o.tokens.Write(t[:])
	return wip.Some(o.tokens.String()[o.tokens.Len()-len(t):])
}
