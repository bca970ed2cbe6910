package engine

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// A Snapshot is what the caller sees of an Object at one moment.
type Snapshot struct {
	Appearance
	Validator token.Token

	hidden    []wip.Reference // the Interfaces that policies took off the list
	ownWrites uint64          // the count that went into Validator
}

// LookForCall fills in s, for checking the call's preconditions. A write that
// sends no validator has no use for the old one, and is spared its cost.
func (n *Node) LookForCall(s *Snapshot, call *wip.Call) error {
	wantValidator := call.Validator.Present || !n.visit.attempt.write
	// Where nothing else can write, a refusal is checked against the state before it.
	q := Question{State: wantValidator || n.mount.promises.Exclusive}
	if !n.visit.hidesInterfaces { // or the validator depends on the Object's whole list
		q.Call = call
	}
	if err := n.look(s, q); err != nil {
		return err
	}
	n.called = true
	if !wantValidator {
		return nil
	}
	return n.validate(s)
}

// look fills in s, but for its validator.
func (n *Node) look(s *Snapshot, q Question) error {
	appearance, err := n.object.Look(n, q)
	*s = Snapshot{Appearance: appearance}
	if err != nil || !n.visit.hidesInterfaces {
		return err
	}
	for _, ref := range appearance.Interfaces {
		listed, err := n.Lists(ref)
		if err != nil {
			return err
		}
		if !listed {
			s.hidden = append(s.hidden, ref)
		}
	}
	if len(s.hidden) > 0 {
		isHidden := func(ref wip.Reference) bool { return slices.Contains(s.hidden, ref) }
		s.Interfaces = slices.DeleteFunc(slices.Clone(s.Interfaces), isHidden)
	}
	return nil
}

// snapshot fills in s, with its validator.
func (n *Node) snapshot(s *Snapshot, q Question) error {
	q.State = true
	if err := n.look(s, q); err != nil {
		return err
	}
	return n.validate(s)
}

// validate works out the validator, which covers the Object's identity or place,
// its description, the Interfaces that this caller sees on it, and its state.
func (n *Node) validate(s *Snapshot) error {
	if s.State.Kind == Relayed {
		s.Validator = n.relayedValidator(s, s.State.Theirs)
		return nil
	}
	if err := n.identify(); err != nil || !n.hasID && s.hasNothingToCover() {
		return err
	}
	if err := n.place(); err != nil {
		return err
	}
	data := n.id.Start(make([]byte, 0, 256), token.ForValidator)
	data = appendReferences(token.AppendText(data, s.Description.Value), s.Interfaces)
	if s.State.Kind == Versioned || s.State.Kind == Stateless {
		s.Validator = token.Lasting(token.AppendText(data, s.State.Version))
		return nil
	}
	// Counts start again with each Host, so the validator names the Host that counted.
	data = binary.LittleEndian.AppendUint64(append(data, n.visit.tree.hostID[:8]...), s.State.Digest)
	data, err := n.appendWrites(data, s)
	s.Validator = token.Passing(data)
	return err
}

// hasNothingToCover reports whether nothing but an identity could go into a validator.
func (s *Snapshot) hasNothingToCover() bool {
	noDataOrOperations := s.State.Kind == Compared && s.State.Digest == 0 && len(s.Interfaces) == 0
	return s.State.Kind == Stateless || noDataOrOperations
}

// relayedValidator carries the other party's validator, which covers the Object,
// after a hash of what this Host changes about it.
func (n *Node) relayedValidator(s *Snapshot, theirs wip.Optional) token.Token {
	data := n.mount.salt.Start(make([]byte, 0, 128), token.ForValidator)
	data = token.AppendText(token.AppendText(data, n.facts.Kind), s.State.Version)
	return token.Lasting(appendReferences(data, s.hidden)).Carrying(theirs)
}

func appendReferences(data []byte, refs []wip.Reference) []byte {
	data = binary.AppendUvarint(data, uint64(len(refs)))
	for _, ref := range refs {
		data = token.AppendText(token.AppendText(data, string(ref.Scope)), ref.Name)
	}
	return data
}

// appendWrites appends the counts of the writes that are part of the Object's state.
// Its own always are. Where its data cannot all be compared, so is every write that
// could have changed it: above it, below it, by Resolve, by another path, or in Update.
func (n *Node) appendWrites(data []byte, s *Snapshot) ([]byte, error) {
	counters := n.counters()
	s.ownWrites = n.readCounter(&counters.own)
	data = binary.LittleEndian.AppendUint64(data, s.ownWrites)
	if s.State.Kind == Compared {
		if n.facts.InParent { // its address changes when a neighbour is added to its slice
			return data, nil
		}
		return n.appendAliasWrites(data, false), nil
	}
	add := func(count uint64) { data = binary.LittleEndian.AppendUint64(data, count) }
	add(n.readCounter(&counters.resolved))
	add(n.readCounter(&counters.below))
	// An earlier mount of the same value may have had another Guard, with other Updates.
	add(n.mount.serial)
	add(n.mount.Guard.Updates(n.path))
	add(n.sharedWrites())
	for above := n.parent; above != nil; above = above.parent {
		if above.facts.PartOfParent {
			continue
		}
		if err := above.place(); err != nil {
			return nil, err
		}
		counters := above.counters()
		add(n.readCounter(&counters.own))
		add(n.readCounter(&counters.resolved))
	}
	return n.appendAliasWrites(data, true), nil
}

// appendAliasWrites appends the count of the writes to n's value by any path, and
// perhaps of those that resolved it.
func (n *Node) appendAliasWrites(data []byte, withResolved bool) []byte {
	if !n.mayHaveAliases() {
		return data
	}
	// A value that is built anew each time has never been written, and adds nothing.
	alias := n.visit.tree.pointers.find(n.facts.Value)
	if alias == nil {
		return data
	}
	writes := n.readCounter(&alias.writes.own)
	if withResolved {
		writes += n.readCounter(&alias.writes.resolved)
	}
	if writes == 0 {
		return data
	}
	return binary.LittleEndian.AppendUint64(append(data, alias.id[:]...), writes)
}

// mayHaveAliases reports whether other paths may lead to the same memory under
// another place, as WIPChild's "current" and "7" may. N has been identified.
func (n *Node) mayHaveAliases() bool {
	return !n.hasID && !n.facts.Versioned && hasAddress(n.facts.Value)
}

// counters returns the counters of n, which has been placed, for reading.
func (n *Node) counters() *writeCounters {
	if n.pointer != nil {
		return &n.pointer.writes
	}
	return n.visit.tree.ledger.find(n.id)
}

// readCounter returns the count as it will be once this visit's own write has ended.
// If the data that the visit sees may be older than the count, it returns a random
// number, so that the validator matches nothing.
func (n *Node) readCounter(c *writeCounter) uint64 {
	w := &n.visit.write
	var own int32
	if w.hasOpened(c) {
		own = 1
	}
	// A write that ends changes count before open, so they are read the other way round.
	openElsewhere := !n.mount.promises.Exclusive && c.open.Load() > own
	count := c.count.Load()
	endedMeanwhile := n.mount.promises.Atomic && c.endedAt.Load() > w.began
	if openElsewhere || endedMeanwhile {
		return rand.Uint64()
	}
	return count + uint64(own)
}

// Interface returns the Definition that the call names and its scope Object's
// ref, or nil if the Object, as s shows it, does not list it.
func (n *Node) Interface(s *Snapshot, call *wip.Call) (*interfaces.Definition, token.Token, error) {
	if !slices.Contains(s.Interfaces, call.Interface) {
		return nil, token.Token{}, nil
	}
	return n.object.Interface(n, call.Interface, call)
}

// Scoped returns the Definition of that name whose scope Object is n, with n's
// ref, or nil.
func (n *Node) Scoped(name string) (*interfaces.Definition, token.Token, error) {
	ref := wip.Reference{Scope: n.path, Name: name}
	if handle := n.visit.tree.registry.Find(ref); handle != nil && handle.Literal() && n.IsMount() {
		return handle.Definition(), n.ScopeRef(), nil
	}
	return n.object.Interface(n, ref, nil)
}
