package engine

import (
	"errors"
	"math"
	"strings"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// Limits bounds an observation.
type Limits struct {
	Objects int
	Levels  int
	Memory  Memory
}

// Memory is told as an observation grows, and may refuse.
type Memory interface{ ObservedMore(objects int) error }

// checkEvery is how many Objects an observation grows by between looks at the
// request's context and at its Memory.
const checkEvery = 64

// An observer builds one observation.
type observer struct {
	visit  *Visit
	limits Limits
	depth  uint32 // that was asked for
	count  int    // of the Objects so far
	result wip.Observation

	// A collection is listed only as far as the limit needs, so that a refusal costs
	// little. If some of that part were hidden, the rest counts after all, and the
	// observation starts again with a greater stretch.
	stretch    int
	incomplete bool

	step   step
	tokens strings.Builder // the refs and validators share its memory
}

// A step is the part of an observation that lies in one mount.
type step struct {
	depth  uint32
	out    *wip.Observation
	count  int     // the observer's, before it
	mounts []*slot // directly below its Object
	later  []Node  // children that each need their own lock
}

// Observe returns the Object at path and its indexable children down to depth.
// It takes the Guards of the mounts that it meets one after another.
func (v *Visit) Observe(path wip.Path, depth uint32, limits Limits) (wip.Observation, error) {
	if depth > 0 && v.tree.prefetching.Load() > 0 {
		v.prefetch(path, depth)
	}
	for stretch := 1; ; stretch *= 8 {
		o := &observer{visit: v, limits: limits, depth: depth, stretch: stretch}
		v.cleared = ""
		if err := o.observeAt(path, depth, &o.result); err != nil || !o.incomplete {
			return o.result, err
		}
	}
}

// observeAt observes the Object at path, and then the mounts below it.
func (o *observer) observeAt(path wip.Path, depth uint32, out *wip.Observation) error {
	o.step = step{depth: depth, out: out, count: o.count}
	if err := o.visit.Run(path, "", false, o); err != nil {
		return err
	}
	done := o.step
	if err := o.observeChildren(done.later, depth-1, out); err != nil {
		return err
	}
	for _, s := range done.mounts {
		o.visit.cleared = path
		if err := o.addChild(out, func(child *wip.Observation) error { return o.observeAt(s.path, depth-1, child) }); err != nil {
			return err
		}
	}
	return nil
}

// Visit observes all that the Guard of the step's Object covers.
func (o *observer) Visit(n *Node) error {
	s := &o.step
	o.count, s.mounts = s.count, nil // a transaction may run this again
	if s.depth > 0 && n.IsMount() {
		s.mounts = o.visit.tree.childSlots(n.slot)
	}
	children, err := o.observeOne(n, s.depth, s.mounts, s.out)
	if err != nil {
		return err
	}
	if n.mount.promises.PerObject {
		s.later = children
		return nil
	}
	return o.observeChildren(children, s.depth-1, s.out)
}

// addChild adds the child that observe fills in to parent, unless it is absent.
func (o *observer) addChild(parent *wip.Observation, observe func(*wip.Observation) error) error {
	last, count := len(parent.Children), o.count
	parent.Children = append(parent.Children, wip.Observation{})
	err := observe(&parent.Children[last])
	if errors.Is(err, ErrAbsent) {
		parent.Children, o.count = parent.Children[:last], count
		return nil
	}
	return err
}

// observeChildren needs the children's Guard held, unless each has its own lock.
func (o *observer) observeChildren(children []Node, depth uint32, parent *wip.Observation) error {
	for i := range children {
		n := &children[i]
		err := o.addChild(parent, func(out *wip.Observation) (err error) {
			var below []Node
			if n.mount.promises.PerObject {
				below, err = o.observeWithOwnLock(n, depth, out)
			} else {
				below, err = o.observeIfVisible(n, depth, out)
			}
			if err != nil {
				return err
			}
			return o.observeChildren(below, depth-1, out)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *observer) observeWithOwnLock(n *Node, depth uint32, out *wip.Observation) (below []Node, err error) {
	key, err := n.lockKey()
	if err != nil {
		return nil, err
	}
	err = o.visit.under(n.mount, key, false, guard.BodyFunc(func() (err error) {
		below, err = o.observeIfVisible(n, depth, out)
		return err
	}))
	return below, err
}

func (o *observer) observeIfVisible(n *Node, depth uint32, out *wip.Observation) ([]Node, error) {
	if err := n.checkVisible(); err != nil {
		return nil, err
	}
	return o.observeOne(n, depth, nil, out)
}

// observeOne fills in n's Object, and returns its children if depth asks for them.
func (o *observer) observeOne(n *Node, depth uint32, mounts []*slot, out *wip.Observation) ([]Node, error) {
	var s Snapshot
	if err := n.snapshot(&s, Question{Depth: depth}); err != nil {
		return nil, err
	}
	ref, err := n.ref()
	if err != nil {
		return nil, err
	}
	if err := o.countOne(depth); err != nil {
		return nil, err
	}
	*out = wip.Observation{Object: wip.Object{
		Name: n.path.Name(), Description: s.Description, Interfaces: s.Interfaces,
		Ref: o.text(&ref), Validator: o.text(&s.Validator),
	}}
	if depth == 0 {
		return nil, nil
	}
	pastLimit := min(o.limits.Objects-o.count, math.MaxInt/o.stretch-1) + 1
	children, more, err := n.children(pastLimit*o.stretch, mounts)
	o.incomplete = o.incomplete || more
	out.Children = make([]wip.Observation, 0, min(len(children), pastLimit))
	return children, err
}

// countOne checks the limits for one more Object, which has depth levels below it.
func (o *observer) countOne(depth uint32) error {
	o.count++
	switch {
	case o.count > o.limits.Objects:
		return wip.ResourceLimitExceeded("the observation has more than the limit of %d Objects; ask for less depth", o.limits.Objects)
	case int64(o.depth-depth) > int64(o.limits.Levels):
		return wip.ResourceLimitExceeded("the observation is deeper than the limit of %d levels; ask for less depth", o.limits.Levels)
	case o.count%checkEvery != 0:
		return nil
	}
	if err := o.visit.Err(); err != nil {
		return err
	}
	return o.limits.Memory.ObservedMore(checkEvery)
}

// text returns the Token's text. One allocation serves up to a hundred Objects.
func (o *observer) text(t *token.Token) wip.Optional {
	if !t.Present() {
		return wip.Optional{}
	}
	var room [2 * token.Size]byte
	text := t.Append(room[:0])
	if o.tokens.Cap()-o.tokens.Len() < len(text) {
		o.tokens = strings.Builder{}
		o.tokens.Grow(2 * len(text) * min(o.count, 100))
	}
	o.tokens.Write(text)
	return wip.Some(o.tokens.String()[o.tokens.Len()-len(text):])
}

// prefetch starts on the slow mounts that an observation of path will meet. One
// that is alone in the observation needs no head start.
func (v *Visit) prefetch(path wip.Path, depth uint32) {
	s := v.tree.slotAt(path)
	if s != nil && len(v.tree.childSlots(s)) > 0 {
		v.prefetched = map[*mounted]Object{}
		v.prefetchFrom(s, depth, true)
	}
}

func (v *Visit) prefetchFrom(s *slot, depth uint32, asked bool) {
	if m := s.mountOrNone(); m.Prefetch != nil {
		// The observation meets any error for itself when it gets there.
		_ = v.scout("").Run(s.path, "", false, VisitorFunc(func(root *Node) error {
			if root.mount == m {
				v.prefetched[m] = m.Prefetch(root, depth, asked)
			}
			return nil
		}))
	}
	if depth > 0 {
		for _, child := range v.tree.childSlots(s) {
			v.prefetchFrom(child, depth-1, false)
		}
	}
}
