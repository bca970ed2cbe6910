package engine

import (
	"errors"
	"reflect"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/mountopt"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// A Source is what can be mounted. Mount takes any other value as a Go value.
type Source interface {
	// Open returns the source as it is at one mount, or the set-up's mistakes.
	Open(at Place) (*Subtree, error)
}

// OpenFunc makes a function a [Source].
type OpenFunc func(at Place) (*Subtree, error)

// Open calls f.
func (f OpenFunc) Open(at Place) (*Subtree, error) {
	if f == nil {
		return nil, errors.New("the value is empty; make it with proxy.New, or the like in its own package")
	}
	return f(at)
}

// A Place is where a Source is being mounted, and how.
type Place struct {
	Path     wip.Path
	Options  *mountopt.Settings
	Guard    guard.Guard // the one in Options, or else the Host's lock
	Registry *interfaces.Registry
	// HostID is random, and the same for all the mounts of one Host.
	HostID token.Identity
	// Generation differs between two mounts that follow each other at one path, and
	// is equal between replicas that were set up alike.
	Generation int
}

// A Subtree is an open Source. Only Root is required.
type Subtree struct {
	// Root returns the mount's own Object, once for each visit.
	Root func() Object
	// Prefetch is for a source whose answers are slow to come, or may never come.
	// Before a listing that has its root among other Objects, the engine calls it for
	// all such mounts, so that their delays do not add up, and then uses its Object
	// in place of Root's. Asked says that the root is the Object that was asked for.
	Prefetch func(root *Node, depth uint32, asked bool) Object
	// Guard takes the place of the one in the [Place].
	Guard guard.Guard
	// Published has the registered Interfaces that the source's Objects list.
	Published []*interfaces.Handle
	// Reserved has the names of the root's fixed children, which no mount may take.
	Reserved []string
	// Open says that the root has further children, whose names are not known.
	Open bool
	// MayHold reports whether an Object could have a Value or a Record of that type.
	// Set-up uses it to find a policy that matches nothing.
	MayHold func(t reflect.Type) bool
	// Close is called when the mount ends, or could not be made.
	Close func()
}

// An Object is one node of a Subtree. The engine calls it with the mount's Guard
// held, and with n, the Node that the Object is in this visit. That has the path,
// and the context for application code.
//
// An error that matches [ErrAbsent] means that there is no such Object. A
// [wip.Refusal] goes to the caller, and any other error to the log.
type Object interface {
	// Facts is asked first, once, and must cost next to nothing.
	Facts() Facts
	// Child finds a child by name, without listing the others.
	Child(n *Node, name string) (Object, error)
	// Children lists the indexable children in order. If there are more than limit,
	// it may return any that many of them, and say that there are more.
	Children(n *Node, limit int) (children []Child, more bool, err error)
	// Look says how the Object is now.
	Look(n *Node, q Question) (Appearance, error)
	// Interface returns the Definition that ref names, with its scope Object's ref, or
	// nil. With a call, ref is one that the Object lists. Without one, it serves
	// fetch_interface, and the Object is ref's scope.
	Interface(n *Node, ref wip.Reference, call *wip.Call) (*interfaces.Definition, token.Token, error)
}

// ErrAbsent means that an Object is missing or hidden. The two are the same.
var ErrAbsent = errors.New("no such Object")

// A Child is an indexable child.
type Child struct {
	Name   string
	Object Object
}

// Facts is what does not change about an Object. The zero value is safe for any.
type Facts struct {
	// Value is what policies judge and operations run on. Record is a second value
	// for policies to judge: the one that Value was made of. Both may be nil.
	Value, Record any
	// Kind sets the Object's identity apart from those of other kinds in its mount.
	Kind string
	// Identifier, if set, gives the Object an identity that outlasts the process.
	Identifier Identifier
	// Lasting says that each visit finds the same Value, which is then an identity.
	Lasting bool
	// InParent says that the Object lies in its parent's memory, so that its place
	// tells it from others wherever that parent is found.
	InParent bool
	// PartOfParent says that the Object has no data of its own, and shares its parent's lock.
	PartOfParent bool
	// GuardsItself says that the Object can be asked for a child without its lock.
	GuardsItself bool
	// Shareable says that a method which does not hold the Object's lock may use Value.
	Shareable bool
	// Versioned and Childless let the engine spare itself the counting of writes.
	Versioned, Childless bool
}

// An Identifier gives an Object's identity: text that never changes, and that no
// other Object of its Kind in its mount has or will have; or "" for none.
type Identifier interface {
	Identity(n *Node) (string, error)
}

// A Question says how much of an Object the engine needs to know.
type Question struct {
	// State is false if the Appearance's State will not be used.
	State bool
	// Depth is how many levels of children will be asked for next.
	Depth uint32
	// Call, if set, is the call that is being checked. A source whose Objects check
	// their own preconditions may answer from it alone, after [Node.Assume].
	Call *wip.Call
	// AfterWrite says that the Object's method has run since it was found.
	AfterWrite bool
}

// An Appearance is how an Object is at one moment, before policies are applied.
type Appearance struct {
	Description wip.Optional
	Interfaces  []wip.Reference // the engine never changes it in place
	State       State
}

// State is what an Object's validator covers, besides its identity, description
// and Interfaces.
type State struct {
	Kind StateKind
	// Digest stands for the data that could be compared. It is zero if there is none.
	Digest uint64
	// Version is for Versioned. For Relayed, it is what else the validator covers.
	Version string
	// Theirs is the other party's validator, for Relayed.
	Theirs wip.Optional
}

// A StateKind says how the engine notices that an Object has changed.
type StateKind int

const (
	// PartlyCompared means that Digest does not cover all the data. The Object's own
	// writes count as changes, and so does every write that could have reached it.
	PartlyCompared StateKind = iota
	// Compared means that Digest covers all the data. The Object's own writes count too.
	Compared
	// Versioned means that Version is the whole state.
	Versioned
	// Relayed means that another party has a validator, and checks it when the call
	// runs. After a call, the source gives the new one to [Node.Relay].
	Relayed
	// Stateless means that nothing counts as a change.
	Stateless
)

// PlainParent is an Object that is nothing but a place for children. Embed it for
// the methods that an Object does not need.
type PlainParent struct{}

// Facts implements [Object].
func (PlainParent) Facts() Facts { return Facts{} }

// Child implements [Object].
func (PlainParent) Child(*Node, string) (Object, error) { return nil, ErrAbsent }

// Children implements [Object].
func (PlainParent) Children(*Node, int) ([]Child, bool, error) { return nil, false, nil }

// Look implements [Object].
func (PlainParent) Look(*Node, Question) (Appearance, error) {
	return Appearance{State: State{Kind: Stateless}}, nil
}

// Interface gives a registered Interface whose pattern the Object's path matches.
// Any Object can be the scope of those.
func (PlainParent) Interface(n *Node, ref wip.Reference, _ *wip.Call) (*interfaces.Definition, token.Token, error) {
	handle := n.visit.tree.registry.Find(ref)
	if handle == nil || handle.Literal() || handle.Scope() == interfaces.Self {
		return nil, token.Token{}, nil
	}
	return handle.Definition(), n.ScopeRef(), nil
}
