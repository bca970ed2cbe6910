package interfaces

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/sealed"
	"github.com/wipgo/wipgo/wip"
)

// Options is the options of package registry, joined into one.
type Options = func(*codec.Settings)

// A Registry holds the Interfaces of one Host. Find takes no lock.
type Registry struct {
	catalog *codec.Catalog
	admit   func(*Definition) error

	// A pattern is filed under its stem, so that neither finding one nor adding one
	// goes through all that have its name.
	literals    sync.Map     // wip.Reference to *Handle
	patterns    sync.Map     // wip.Reference of a stem to []*Handle, never changed in place
	longestStem atomic.Int64 // in bytes; it ends the search along a stranger's long path

	mu      sync.Mutex
	byScope index[string]
	below   index[wip.Reference] // those of that name whose stems lie at or below that path
}

// An index finds the Interfaces that share a key.
type index[K comparable] map[K]map[*Handle]bool

func (x index[K]) add(key K, h *Handle) {
	if x[key] == nil {
		x[key] = map[*Handle]bool{}
	}
	x[key][h] = true
}

func (x index[K]) remove(key K, h *Handle) {
	delete(x[key], h)
	if len(x[key]) == 0 {
		delete(x, key)
	}
}

// New returns a Registry whose Interfaces all get the shared options, and the
// mistakes in those. Admit may reject a Definition before it is published.
func New(shared Options, admit func(*Definition) error) (*Registry, error) {
	r := &Registry{admit: admit, byScope: index[string]{}, below: index[wip.Reference]{}}
	settings := r.Settings(nil, shared)
	r.catalog = settings.Catalog
	return r, settings.Err()
}

// Catalog returns what the shared options say of Go types.
func (r *Registry) Catalog() *codec.Catalog { return r.catalog }

// Settings applies options about the subject, on top of the shared ones.
func (r *Registry) Settings(subject reflect.Type, options Options) *codec.Settings {
	settings := codec.NewSettings(r.catalog, subject)
	options(settings)
	return settings
}

// Register compiles prototype, a nil pointer to a Go interface or a concrete
// value, and registers it. The Handle's Err reports any mistakes.
func (r *Registry) Register(scope, name string, prototype any, options Options) *Handle {
	def, err := r.define(scope, name, prototype, options)
	return r.add(scope, name, def, err)
}

// Add registers an Interface that has been compiled already, with the mistakes
// that compiling found.
func (r *Registry) Add(scope, name string, compiled *codec.Interface, mutable bool, mistakes error) *Handle {
	def := reflected(scope, name, compiled, mutable)
	return r.add(scope, name, def, errors.Join(mistakes, r.admit(def)))
}

// Skip shows admit an Interface that has no operations and so is not registered,
// since the Host reports there what was left out of it.
func (r *Registry) Skip(scope string, compiled *codec.Interface) {
	if len(compiled.Omissions) > 0 {
		_ = r.admit(reflected(scope, "", compiled, false)) // nothing is published, so no policy matters
	}
}

// define returns the prototype's Definition, which beside an error is only a draft.
func (r *Registry) define(scope, name string, prototype any, options Options) (*Definition, error) {
	t, err := typeOf(prototype)
	if err != nil {
		return nil, err
	}
	settings := r.Settings(t, options)
	compiled, err := codec.Compile(t, settings.Catalog)
	def := reflected(scope, name, compiled, settings.Mutable)
	return def, errors.Join(settings.Err(), err, r.admit(def))
}

// typeOf returns the Go type whose methods the prototype stands for.
func typeOf(prototype any) (reflect.Type, error) {
	t := reflect.TypeOf(prototype)
	switch {
	case t == nil:
		return nil, errors.New("its Go type is missing; pass a nil pointer to a Go interface, such as (*Counter)(nil), or a value")
	case t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Interface:
		return t.Elem(), nil
	case reflect.PointerTo(t).NumMethod() > t.NumMethod():
		return nil, fmt.Errorf("some methods of %s have pointer receivers; pass a pointer, (%s)(nil)", t, reflect.PointerTo(t))
	case t.NumMethod() == 0:
		return nil, fmt.Errorf("%s has no exported methods; pass a value that has some, or a nil pointer to a Go interface, such as (*Counter)(nil)", t)
	}
	return t, nil
}

func (r *Registry) add(scope, name string, def *Definition, defErr error) *Handle {
	parsed, scopeErr := parseScope(scope)
	h := &Handle{registry: r, scope: parsed, name: name}
	h.mountOption = sealed.Seal(h)

	r.mu.Lock()
	defer r.mu.Unlock()
	var nameErr error
	if name == "" || !utf8.ValidString(name) {
		nameErr = errors.New(`its name must be UTF-8 and not empty, such as "todo.read"`)
	} else if scopeErr == nil {
		nameErr = r.collision(h)
	}
	h.err = errors.Join(scopeErr, nameErr, defErr)
	if h.err != nil {
		h.draft = def
		return h
	}
	h.current.Store(def)
	key := h.stemKey()
	if h.scope.literal {
		r.literals.Store(key, h)
	} else {
		r.longestStem.Store(max(r.longestStem.Load(), int64(len(key.Scope))))
		r.patterns.Store(key, append(slices.Clip(r.patternsAt(key)), h))
	}
	r.byScope.add(scope, h)
	for above := range ancestry(key.Scope, len(key.Scope)) {
		r.below.add(wip.Reference{Scope: above, Name: name}, h)
	}
	return h
}

// stemKey returns the reference under which the Registry files h.
func (h *Handle) stemKey() wip.Reference { return wip.Reference{Scope: h.scope.stem(), Name: h.name} }

// collision returns an error if one reference could name both h and an Interface
// that is registered. Of two such, one's stem lies at or below the other's. It needs r.mu.
func (r *Registry) collision(h *Handle) error {
	key := h.stemKey()
	var candidates []*Handle
	if h.scope.literal {
		candidates = append(candidates, r.Find(key))
	} else {
		candidates = slices.Collect(maps.Keys(r.below[key]))
		for above := range ancestry(key.Scope, len(key.Scope)) {
			candidates = append(candidates, r.patternsAt(wip.Reference{Scope: above, Name: h.name})...)
		}
	}
	for _, other := range candidates {
		if other != nil && other.scope.overlaps(h.scope) {
			return fmt.Errorf("it collides with %s, which is registered; choose another name or scope, or remove that one first", other)
		}
	}
	return nil
}

// patternsAt returns the Interfaces that are not literal, and have that stem and name.
func (r *Registry) patternsAt(key wip.Reference) []*Handle {
	found, _ := r.patterns.Load(key)
	handles, _ := found.([]*Handle)
	return handles
}

// Find returns the Interface that ref names, or nil.
func (r *Registry) Find(ref wip.Reference) *Handle {
	if h, ok := r.literals.Load(ref); ok {
		return h.(*Handle)
	}
	for stem := range ancestry(ref.Scope, int(r.longestStem.Load())) {
		for _, h := range r.patternsAt(wip.Reference{Scope: stem, Name: ref.Name}) {
			if h.scope.matches(ref.Scope) {
				return h
			}
		}
	}
	return nil
}

// All returns the Interfaces, by scope and name.
func (r *Registry) All() []*Handle {
	r.mu.Lock()
	defer r.mu.Unlock()
	var all []*Handle
	for _, inScope := range r.byScope {
		all = slices.AppendSeq(all, maps.Keys(inScope))
	}
	slices.SortFunc(all, func(a, b *Handle) int {
		return cmp.Or(cmp.Compare(a.scope.text, b.scope.text), cmp.Compare(a.name, b.name))
	})
	return all
}

// EndScope ends the Interfaces whose literal scope is path, but for those kept.
func (r *Registry) EndScope(path wip.Path, kept []*Handle) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for h := range r.byScope[string(path)] {
		if h.scope.literal && !slices.Contains(kept, h) {
			r.end(h)
		}
	}
}

// end needs r.mu.
func (r *Registry) end(h *Handle) {
	if h.current.Swap(nil) == nil {
		return
	}
	r.byScope.remove(h.scope.text, h)
	key := h.stemKey()
	for above := range ancestry(key.Scope, len(key.Scope)) {
		r.below.remove(wip.Reference{Scope: above, Name: h.name}, h)
	}
	if h.scope.literal {
		r.literals.Delete(key)
		return
	}
	others := slices.DeleteFunc(slices.Clone(r.patternsAt(key)), func(other *Handle) bool { return other == h })
	if len(others) == 0 {
		r.patterns.Delete(key)
	} else {
		r.patterns.Store(key, others)
	}
}
