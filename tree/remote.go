package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/reflectdesc"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

// A remoteNode is what another Host said of an Object during this visit.
type remoteNode struct {
	seen  *wip.Observation
	after wip.Optional // its validator after a call
}

// observeRemote asks the other Host, unless this visit already has.
func (n *Node) observeRemote(ctx context.Context, depth uint32) error {
	if n.remote != nil {
		return nil
	}
	seen, err := n.site.remote.Observe(ctx, n.path, depth)
	if err != nil {
		return n.visit.failed(relayed(err), "the other Host", n.path)
	}
	n.remote = &remoteNode{seen: &seen}
	return nil
}

// relayed turns a failure that promises no effect into this Host's refusal.
func relayed(err error) error {
	if f, ok := errors.AsType[*wip.Failure](err); ok && f.Code != wip.CodeOperationOutcomeUnknown {
		return &wip.Refusal{Code: f.Code, Message: f.Message}
	}
	return err
}

func (n *Node) lookRemote(s *Sight) error {
	if err := n.observeRemote(n.Context(), 0); err != nil {
		return err
	}
	object := &n.remote.seen.Object
	if s.description = object.Description; n.parent == nil && n.site.description != "" {
		s.description = wip.Some(n.site.description)
	}
	s.foreign = slices.Grow(s.foreign, len(object.Interfaces))
	for _, ref := range object.Interfaces {
		if keep, err := n.lists(ref); err != nil {
			return err
		} else if keep {
			s.foreign = append(s.foreign, ref)
		}
	}
	s.Validator = n.remoteValidator(*s, object.Validator)
	return nil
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

// remoteInterface fetches the call's Interface, as a Definition that forwards it.
func (n *Node) remoteInterface(call *wip.Call) (*registry.Definition, Token, error) {
	fetched, err := n.site.remote.FetchInterface(n.Context(), call.Interface)
	if f, ok := errors.AsType[*wip.Failure](err); ok && f.Code == wip.CodeInterfaceNotFound {
		return nil, Token{}, nil
	} else if err != nil {
		return nil, Token{}, fmt.Errorf("the other Host at %q: %w", n.path, relayed(err))
	}
	// The caller's preconditions have been checked against what was just seen.
	// Sending that on makes the other Host hold them while the operation runs.
	f := &forward{node: n, descriptor: fetched.Descriptor, call: *call}
	if f.call.ScopeRef = fetched.ScopeRef; call.Validator.Present {
		f.call.Validator = n.remote.seen.Object.Validator
	}
	if call.InterfaceValidator.Present {
		f.call.InterfaceValidator = fetched.Validator
	}
	def := registry.Define(fetched.Descriptor, func(int) registry.Invoker { return f })
	def.Scope, def.Name = string(call.Interface.Scope), call.Interface.Name
	return def, n.site.remoteRef(fetched.ScopeRef, call.Interface.Scope), nil
}

// A forward is the Invoker of one call to another Host.
type forward struct {
	node       *Node
	descriptor *wip.Descriptor
	call       wip.Call
}

func (f *forward) String() string { return "the other Host's " + jsonio.Show(f.call.Operation) }

func (f *forward) Decode(_ context.Context, arguments []byte, nesting int) (any, error) {
	mount := f.node.site.path
	_, err := wip.NewSchema(f.descriptor).Arguments(f.call.Operation, arguments, wip.Walk{
		Nesting: nesting,
		Entry: func(entry wip.Path) (wip.Path, error) {
			if !mount.Contains(entry) {
				return "", jsonio.Faultf("the entry %s is outside %s, where this operation runs", jsonio.Show(entry), mount)
			}
			return entry, nil
		},
	})
	if err != nil {
		return nil, wip.InvalidArguments("%v", err)
	}
	return jsontext.Value(bytes.Clone(arguments)), nil
}

func (f *forward) Invoke(ctx context.Context, _, args any, b []byte) ([]byte, reflectdesc.Outcome, error) {
	f.call.Arguments = args.(jsontext.Value)
	result, err := f.node.site.remote.CallOperation(ctx, f.call)
	f.node.remote.after = result.Validator
	return append(b, result.Value...), reflectdesc.Succeeded, relayed(err)
}
