package tree

import (
	"context"
	"encoding/hex"
	"errors"
	"slices"
	"sync"

	"github.com/wipgo/wipgo/wip"
)

// An Upstream is another Host as it looks when its root lies at a mount: the
// paths, scopes and entries that it takes and gives are this Worldspace's, while
// refs and validators are still its own.
//
// An error that matches a [*wip.Failure] promises that nothing was changed. That
// failure goes to the caller, and what wraps it goes to the log. Any other error
// of a call means that its outcome is unknown.
type Upstream interface {
	Observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error)
	FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error)
	// Prepare checks a call's arguments by schema and walk, and returns the
	// function that sends it. Entries, also the result's, go by that schema alone.
	Prepare(call wip.Call, schema *wip.Schema, walk wip.Walk) (send func(context.Context) (wip.Result, error), err error)
}

// A remote is what a site keeps of another Host.
type remote struct {
	Upstream
	known   knownInterfaces
	clashes sync.Map // the wip.References that have been logged as taken
}

func (t *Tree) newRemote(value Remote, mount wip.Path) (*remote, error) {
	self := t.lives.of(t).id // random, and the same for all its mounts
	upstream, err := value.WIPRemote(mount, hex.EncodeToString(self[:8]))
	return &remote{Upstream: upstream}, err
}

// A remoteNode is what another Host said of an Object during this visit.
type remoteNode struct {
	seen        *wip.Observation
	unavailable bool // seen is a placeholder
	call        *remoteCall
	after       wip.Optional // its validator after a call
}

// observeRemote asks the other Host, unless this visit already has.
func (n *Node) observeRemote(depth uint32) error {
	if n.remote != nil {
		return nil
	}
	seen, err := n.site.remote.Observe(n.Context(), n.path, depth)
	return n.observed(&seen, err)
}

func (n *Node) observed(seen *wip.Observation, err error) error {
	if err != nil {
		return n.visit.failed(n.relayed(err), "the other Host", n.path)
	}
	n.remote = &remoteNode{seen: seen}
	return nil
}

// relayed turns a failure that promises no effect into this Host's refusal.
func (n *Node) relayed(err error) error {
	f, ok := errors.AsType[*wip.Failure](err)
	if !ok || f.Code == wip.CodeOperationOutcomeUnknown {
		return err
	}
	if err != error(f) { //nolint:errorlint // only a wrapped one has more to say
		n.visit.policy.Warn(n.Context(), "another Host failed", n.path, err)
	}
	return &wip.Refusal{Code: f.Code, Message: f.Message}
}

func (n *Node) lookRemote(s *Sight) error {
	if err := n.observeRemote(0); err != nil {
		return err
	}
	object := &n.remote.seen.Object
	if s.description = object.Description; n.parent == nil && n.site.description != "" && !n.remote.unavailable {
		s.description = wip.Some(n.site.description)
	}
	s.foreign = object.Interfaces
	for k, ref := range slices.Backward(object.Interfaces) {
		if keep, err := n.lists(ref); err != nil {
			return err
		} else if !keep || n.taken(ref) { // the list is shared, so it is never changed in place
			s.foreign = append(s.foreign[:k:k], s.foreign[k+1:]...)
		}
	}
	s.Validator = n.remoteValidator(*s, object.Validator)
	return nil
}

// taken reports whether one of this Host's own Interfaces has the reference of
// the other Host's. A reference has one meaning, so the other's is not listed.
func (n *Node) taken(ref wip.Reference) bool {
	if ref.Scope != n.site.path {
		return false
	}
	own := n.visit.tree.registry.Find(ref)
	if own == nil || !own.Literal() {
		return false
	}
	if _, logged := n.site.remote.clashes.LoadOrStore(ref, true); !logged {
		n.visit.policy.Warn(n.Context(), "an Interface of another Host is left out", ref.Scope,
			errors.New(own.String()+" is registered here too; give this Host's another name"))
	}
	return true
}

// remoteValidator covers the other Host's validator and what this caller sees.
func (n *Node) remoteValidator(s Sight, theirs wip.Optional) Token {
	if !theirs.Present {
		return Token{}
	}
	b := append(append(make([]byte, 0, 256), forValidator), n.site.salt[:]...)
	s.seal(appendText(appendText(b, n.remote.seen.Object.Ref.Value), theirs.Value), n.path)
	return s.Validator
}

func (s *site) remoteRef(theirs wip.Optional, path wip.Path) Token {
	if !theirs.Present {
		return Token{}
	}
	return s.salt.derive(forGiven, theirs.Value).ref(path.Name())
}
