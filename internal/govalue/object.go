package govalue

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// An object is a Go value as an [engine.Object]. It does not change, so all visits
// share the mounted value's.
type object struct {
	mount  *mount
	typ    *valueType
	value  any
	origin origin
	// loaded says that it, or an Object above it, came from WIPChild or Rows, and so
	// may be built anew for each visit.
	loaded bool
	// guardedBy is the type of the nearest value above it that guards itself, or nil.
	guardedBy *valueType
}

// An origin says where a value was found.
type origin uint8

const (
	fromLoader origin = iota
	mountedValue
	inField        // a struct in its parent's field, or a value in an interface there
	pointerInField // a pointer that its parent's field holds
)

// Facts implements [engine.Object].
func (o *object) Facts() engine.Facts {
	t := o.typ
	// Outside a lock for the whole mount, what is loaded is a row or a file that is
	// built anew each time, and with it all that it points to.
	pointerLasts := o.origin == pointerInField && (!o.loaded || o.mount.promises.Exclusive)
	isCopy := t.typ.Kind() != reflect.Pointer && t.typ.Kind() != reflect.Map && t.typ.Kind() != reflect.Slice
	facts := engine.Facts{
		Value: o.value, Kind: t.name,
		Lasting:      o.origin == mountedValue || pointerLasts,
		InParent:     o.origin == inField || o.origin == pointerInField,
		GuardsItself: t.ownLock != "",
		Shareable:    t.ownLock != "" || isCopy && len(t.fields) == 0,
		Versioned:    t.versions,
		Childless:    t.loader == nil && len(t.fields) == 0,
	}
	if t.identifies {
		facts.Identifier = o
	}
	return facts
}

// Identity implements [engine.Identifier].
func (o *object) Identity(n *engine.Node) (string, error) {
	identity, err := o.value.(tree.Identifier).WIPIdentity(n.Context())
	return identity, n.Failed("WIPIdentity", err)
}

// Look implements [engine.Object].
func (o *object) Look(n *engine.Node, q engine.Question) (engine.Appearance, error) {
	return o.look(n, q, "", "")
}

// look is Look for a value whose description and version may be known already.
func (o *object) look(n *engine.Node, q engine.Question, description, version string) (a engine.Appearance, err error) {
	if description == "" {
		if description, err = o.description(n); err != nil {
			return a, err
		}
	}
	a.Description = wip.Optional{Value: description, Present: description != ""}
	list, err := o.published(n)
	if err != nil {
		return a, err
	}
	a.Interfaces = list.at(n.Path())
	switch {
	case version != "":
		a.State = engine.State{Kind: engine.Versioned, Version: version}
	case q.State:
		a.State, err = o.state(n)
	}
	return a, err
}

func (o *object) description(n *engine.Node) (string, error) {
	if o.typ.describes {
		description, err := o.value.(tree.Describer).WIPDescription(n.Context())
		return description, n.Failed("WIPDescription", err)
	}
	if o.origin == mountedValue {
		return o.mount.Options.Description, nil
	}
	return "", nil
}

// state compares what can safely be read. Where there is more, the engine assumes a
// change whenever one was possible.
func (o *object) state(n *engine.Node) (engine.State, error) {
	switch {
	case o.typ.versions:
		version, err := o.value.(tree.Versioner).WIPVersion(n.Context())
		return engine.State{Kind: engine.Versioned, Version: version}, n.Failed("WIPVersion", err)
	case !o.mount.promises.Protects:
		return engine.State{Kind: engine.Stateless}, nil
	case o.guardedBy != nil:
		return engine.State{Kind: engine.PartlyCompared}, nil
	}
	digest := o.typ.comparer().Digest(o.value, o.loaded)
	if digest.Complete {
		return engine.State{Kind: engine.Compared, Digest: digest.Sum}, nil
	}
	return engine.State{Kind: engine.PartlyCompared, Digest: digest.Sum}, nil
}

// published returns the Interfaces of the mount, of tree.For and of WIPInterfaces.
func (o *object) published(n *engine.Node) (*published, error) {
	list := &o.typ.interfaces
	if o.origin == mountedValue {
		list = &o.mount.rootInterfaces
	}
	if !o.typ.publishes {
		return list, nil
	}
	own, err := o.value.(tree.Publisher).WIPInterfaces(n.Context())
	if err != nil {
		return nil, n.Failed("WIPInterfaces", err)
	}
	handles := make([]*interfaces.Handle, len(own))
	for i, iface := range own {
		handles[i] = (*interfaces.Handle)(iface)
		if err := o.checkPublishes(handles[i], n.Path()); err != nil {
			return nil, fmt.Errorf("WIPInterfaces at %s: %w", jsonio.Show(n.Path()), err)
		}
	}
	return new(publish(list.handles, handles)), nil
}

// checkPublishes does for an Interface that a value names what set-up does for the rest.
func (o *object) checkPublishes(handle *interfaces.Handle, path wip.Path) error {
	if handle == nil || handle.Err() != nil {
		return errors.New("an Interface is nil or could not be registered")
	}
	def := handle.Definition()
	if def == nil {
		return nil // it has ended, and is not listed
	}
	ref, inScope := handle.At(path)
	// A literal scope inside the mount is no mount or plain parent, so it cannot be fetched.
	scopeInsideMount := handle.Literal() && !ref.Scope.Contains(o.mount.Path)
	if !handle.BelongsTo(o.mount.Registry) || !inScope || scopeInsideMount {
		return fmt.Errorf("%s is another Host's, or its scope is neither a mount above this Object nor a pattern that matches", handle)
	}
	return def.Accepts(interfaces.Publisher{Type: o.typ.typ})
}

// Interface implements [engine.Object].
func (o *object) Interface(n *engine.Node, ref wip.Reference, call *wip.Call) (*interfaces.Definition, token.Token, error) {
	if call == nil {
		handle := o.mount.Registry.Find(ref)
		if handle == nil || handle.Scope() != interfaces.Self {
			return engine.PlainParent{}.Interface(n, ref, nil)
		}
		// An Object is the scope of such an Interface only if it lists it for this caller.
		if listed, err := n.Lists(ref); !listed {
			return nil, token.Token{}, err
		}
	}
	list, err := o.published(n)
	if err != nil {
		return nil, token.Token{}, err
	}
	for _, handle := range list.handles {
		if own, _ := handle.At(n.Path()); own == ref {
			if def := handle.Definition(); def != nil {
				return def, n.ScopeRef(), nil
			}
		}
	}
	return nil, token.Token{}, nil
}
