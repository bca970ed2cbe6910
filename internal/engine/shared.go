package engine

import "sync/atomic"

// One pointer can lie under two parents, as a task does that two lists hold. A write
// to one parent must then count at the other's path too, where that parent is no
// ancestor. So a write looks for the pointers below its Object, and counts in each.
//
// This is only done under an exclusive Guard, since under any other a method must
// leave its children alone.

// A Holder is an Object that can say which pointers lie below it in memory.
type Holder interface {
	// PointersBelow returns the Values of its Lasting descendants. It gives up, and
	// returns false, if it would have to look at more than limit Objects.
	PointersBelow(limit int) (pointers []any, all bool)
}

// maxPointersBelow bounds what a write spends on looking for them.
const maxPointersBelow = 1024

// sharing is what a mount knows of the Objects that may have several parents.
type sharing struct {
	// matters is set before the first validator that would count such a write, so that
	// a mount whose data can all be compared pays nothing.
	matters atomic.Bool
	// anywhere counts the writes to Objects that had too many below them to look at.
	anywhere writeCounter
}

// sharedWrites returns the count of the writes that may have reached n, whose data
// cannot all be compared, through a parent that could not name it.
func (n *Node) sharedWrites() uint64 {
	if !n.mount.promises.Exclusive {
		return 0
	}
	for at := n; at.parent != nil; at = at.parent {
		if at.facts.Lasting {
			if !n.mount.sharing.matters.Load() {
				n.mount.sharing.matters.Store(true)
			}
			return n.readCounter(&n.mount.sharing.anywhere)
		}
	}
	return 0
}

// openSharedCounters counts a write to n in the pointers below it. The mounted value
// needs none of this, since it is above every Object at every path.
func (n *Node) openSharedCounters() {
	if n.parent == nil || n.facts.Childless || !n.mount.sharing.matters.Load() {
		return
	}
	holder, ok := n.object.(Holder)
	if !ok {
		return
	}
	v := n.visit
	pointers, all := holder.PointersBelow(maxPointersBelow)
	if !all {
		v.write.open(&n.mount.sharing.anywhere)
		return
	}
	for _, pointer := range pointers {
		// One that has no identity yet has never been in a validator.
		if known := v.tree.pointers.find(pointer); known != nil {
			v.write.open(&known.writes.resolved)
		}
	}
}
