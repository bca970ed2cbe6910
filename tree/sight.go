package tree

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

// A Sight is what the caller sees of an Object at one moment.
type Sight struct {
	Validator Token

	description wip.Optional
	interfaces  []*registry.Interface
	foreign     []wip.Reference // in place of interfaces, for another Host's Object
	writes      uint64
}

// Look fills in s. The validator, which may be costly, is left out unless wanted.
func (n *Node) Look(s *Sight, validator bool) error {
	*s = Sight{}
	switch {
	case n.site != nil && n.site.remote != nil:
		return n.lookRemote(s)
	case n.value == nil:
		return nil
	}
	description := ""
	if n.parent == nil {
		description = n.site.description
	}
	if value, ok := n.describer(); ok {
		var err error
		if description, err = value.WIPDescription(n.Context()); err != nil {
			return n.visit.failed(err, "WIPDescription", n.path)
		}
	}
	s.description = wip.Optional{Value: description, Present: description != ""}
	if err := n.listInterfaces(s); err != nil || !validator {
		return err
	}
	return n.validate(s)
}

func (n *Node) listInterfaces(s *Sight) error {
	all := n.shape.interfaces
	if n.parent == nil {
		all = n.site.named
	}
	if value, ok := n.value.(Publisher); ok {
		own, err := value.WIPInterfaces(n.Context())
		if err != nil {
			return n.visit.failed(err, "WIPInterfaces", n.path)
		}
		for _, i := range own {
			if err := n.canPublish(i); err != nil {
				return fmt.Errorf("WIPInterfaces at %s: %w", jsonio.Show(n.path), err)
			}
		}
		all = appendNew(all, own)
	}
	s.interfaces = all
	for k, i := range slices.Backward(all) {
		ref, keep := i.At(n.path)
		if keep = keep && i.Definition() != nil; keep {
			var err error
			if keep, err = n.lists(ref); err != nil {
				return err
			}
		}
		if !keep { // all is shared, so it is never changed in place
			s.interfaces = append(s.interfaces[:k:k], s.interfaces[k+1:]...)
		}
	}
	return nil
}

// canPublish does for an Interface that a value names what set-up does for the rest.
func (n *Node) canPublish(i *registry.Interface) error {
	if i == nil || i.Err() != nil {
		return errors.New("an Interface is nil or could not be registered")
	}
	def := i.Definition()
	if def == nil {
		return nil
	}
	ref, ok := i.At(n.path)
	if found := n.visit.tree.registry.Find(ref); !ok || found != i && i.Definition() != nil || i.Literal() && !ref.Scope.Contains(n.site.path) {
		return fmt.Errorf("%s is another Host's, or its scope is neither a mount above this Object nor a pattern that matches", i)
	}
	return def.Accepts(registry.User{Type: n.shape.typ})
}

func (n *Node) lists(ref wip.Reference) (bool, error) {
	if n.visit.policy.Listed == nil {
		return true, nil
	}
	ok, err := n.visit.policy.Listed(n.Context(), n.path, n.value, ref)
	return ok, n.visit.failed(err, "authorization", n.path)
}

// countsWrites reports whether writes through the Host are part of n's state.
func (n *Node) countsWrites() bool {
	_, versioned := n.versioner()
	return n.value != nil && !versioned && n.site.guard != unguarded
}

// validate works out the validator: of identity, description, Interfaces and state.
func (n *Node) validate(s *Sight) error {
	if err := n.identify(); err != nil {
		return err
	}
	b := append(append(make([]byte, 0, 128), forValidator), n.id[:]...)
	value, versioned := n.versioner()
	switch {
	case versioned:
		version, err := value.WIPVersion(n.Context())
		if err != nil {
			return n.visit.failed(err, "WIPVersion", n.path)
		}
		s.seal(appendText(b, version), n.path)
	case n.countsWrites() && (n.hasID || n.shape.layout.HasState()):
		if s.writes = n.writes(); n.unsettled() {
			// The count is ahead of the rows, so what is seen now must never match.
			b = binary.LittleEndian.AppendUint64(b, rand.Uint64())
		}
		b = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(b, s.writes), n.shape.layout.State(n.value))
		if !n.hasID && !n.loaded { // it is known only by its place, which another value may take
			b = binary.LittleEndian.AppendUint64(b, n.shape.layout.Links(n.value))
		}
		s.Validator = passingToken(s.appendTo(b, n.path))
	case n.hasID:
		s.seal(b, n.path)
	}
	return nil
}

// seal finishes a validator whose identity and state are in b.
func (s *Sight) seal(b []byte, path wip.Path) {
	s.Validator = lastingToken(sha256.Sum256(s.appendTo(b, path)))
}

// appendTo appends the description and the Interfaces.
func (s *Sight) appendTo(b []byte, path wip.Path) []byte {
	b = appendText(b, s.description.Value)
	for _, i := range s.interfaces {
		if b = i.AppendKey(b); !i.Literal() {
			ref, _ := i.At(path)
			b = appendText(b, string(ref.Scope))
		}
	}
	for _, ref := range s.foreign {
		b = appendText(appendText(b, string(ref.Scope)), ref.Name)
	}
	return b
}

// Interface returns the Definition that the call names and its scope Object's
// ref, or nil if the Object, as s shows it, does not list it.
func (n *Node) Interface(s *Sight, call *wip.Call) (*registry.Definition, Token, error) {
	if slices.Contains(s.foreign, call.Interface) {
		return n.remoteInterface(call)
	}
	for _, i := range s.interfaces {
		if ref, _ := i.At(n.path); ref == call.Interface {
			return i.Definition(), n.visit.scopeRef, nil
		}
	}
	return nil, Token{}, nil
}

// Scoped returns the Definition of that name whose scope Object is n, with n's
// ref, or nil.
func (n *Node) Scoped(name string) (*registry.Definition, Token, error) {
	ref := wip.Reference{Scope: n.path, Name: name}
	i := n.visit.tree.registry.Find(ref)
	switch {
	case n.site != nil && n.site.remote != nil && (i == nil || !i.Literal() || n.parent != nil):
		return n.remoteInterface(&wip.Call{Interface: ref})
	case i == nil || i.Literal() && n.parent != nil:
		return nil, Token{}, nil
	case i.Scope() == registry.Self: // only an Object that publishes it is its scope
		var s Sight
		if err := n.Look(&s, false); err != nil || !slices.Contains(s.interfaces, i) {
			return nil, Token{}, err
		}
	}
	return i.Definition(), n.visit.scopeRef, nil
}
