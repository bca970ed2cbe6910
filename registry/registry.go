package registry

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/wip"
)

// A Registry holds the Interfaces of one Host. Reading it takes no lock.
type Registry struct {
	catalog *codec.Catalog
	admit   func(*Definition) error

	literals sync.Map // wip.Reference to *Interface
	patterns sync.Map // name to []*Interface, never changed in place

	mu      sync.Mutex
	byScope map[string]map[*Interface]bool
}

// New returns a Registry whose Interfaces all get the shared options, and the
// mistakes in those. Admit may reject a Definition before it is published.
func New(shared []Option, admit func(*Definition) error) (*Registry, error) {
	r := &Registry{admit: admit, byScope: map[string]map[*Interface]bool{}}
	s := r.settings(nil, shared)
	r.catalog = s.Catalog
	return r, s.Err()
}

// Catalog returns what the shared options say of Go types.
func (r *Registry) Catalog() *codec.Catalog { return r.catalog }

// Register compiles prototype, a nil pointer to a Go interface or a concrete
// value, and registers it. The handle's Err reports any mistakes.
func (r *Registry) Register(scope, name string, prototype any, options ...Option) *Interface {
	def, err := r.define(scope, name, prototype, options)
	return r.add(scope, name, def, err)
}

func (r *Registry) define(scope, name string, prototype any, options []Option) (*Definition, error) {
	t := reflect.TypeOf(prototype)
	if t == nil {
		return nil, errors.New("its Go type is missing; pass a nil pointer to a Go interface, such as (*Counter)(nil), or a value")
	}
	if t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Interface {
		t = t.Elem()
	} else if pointer := reflect.PointerTo(t); pointer.NumMethod() > t.NumMethod() {
		return nil, fmt.Errorf("some methods of %s have pointer receivers; pass a pointer, (%s)(nil)", t, pointer)
	}
	if t.Kind() != reflect.Interface && t.NumMethod() == 0 {
		return nil, fmt.Errorf("%s has no exported methods; pass a value that has some, or a nil pointer to a Go interface, such as (*Counter)(nil)", t)
	}
	s := r.settings(t, options)
	compiled, err := codec.Compile(t, s.Catalog)
	return r.admitted(scope, name, compiled, s.Mutable, errors.Join(s.Err(), err))
}

// admitted returns the Definition, which beside an error is only a draft.
func (r *Registry) admitted(scope, name string, compiled *codec.Interface, mutable bool, err error) (*Definition, error) {
	def := reflected(compiled)
	def.Scope, def.Name, def.Mutable = scope, name, mutable
	return def, errors.Join(err, r.admit(def))
}

func (r *Registry) add(scope, name string, def *Definition, defErr error) *Interface {
	i := &Interface{registry: r, name: name, key: sha256.Sum256(fmt.Appendf(nil, "%q%q", scope, name))}
	var scopeErr, nameErr error
	i.scope, scopeErr = parseScope(scope)
	r.mu.Lock()
	defer r.mu.Unlock()
	if name == "" || !utf8.ValidString(name) {
		nameErr = errors.New(`its name must be UTF-8 and not empty, such as "todo.read"`)
	} else if other := r.collision(i); other != nil && scopeErr == nil {
		nameErr = fmt.Errorf("it collides with %s, which is registered; choose another name or scope, or remove that one first", other)
	}
	if i.err = errors.Join(scopeErr, nameErr, defErr); i.err != nil {
		i.draft = def
		return i
	}
	i.current.Store(def)
	if i.scope.literal() {
		r.literals.Store(wip.Reference{Scope: wip.Path(scope), Name: name}, i)
	} else {
		r.patterns.Store(name, append(slices.Clip(r.named(name)), i))
	}
	if r.byScope[scope] == nil {
		r.byScope[scope] = map[*Interface]bool{}
	}
	r.byScope[scope][i] = true
	return i
}

func (r *Registry) collision(i *Interface) *Interface {
	if i.scope.literal() {
		return r.Find(wip.Reference{Scope: wip.Path(i.scope.text), Name: i.name})
	}
	for _, inScope := range r.byScope {
		for other := range inScope {
			if other.name == i.name && other.scope.overlaps(&i.scope) {
				return other
			}
		}
	}
	return nil
}

// named returns the Interfaces of that name whose scope is not literal.
func (r *Registry) named(name string) []*Interface {
	found, _ := r.patterns.Load(name)
	list, _ := found.([]*Interface)
	return list
}

// Find returns the Interface that ref names, or nil.
func (r *Registry) Find(ref wip.Reference) *Interface {
	if i, ok := r.literals.Load(ref); ok {
		return i.(*Interface)
	}
	for _, i := range r.named(ref.Name) {
		if i.scope.matches(ref.Scope) {
			return i
		}
	}
	return nil
}

// All returns the Interfaces, by scope and name.
func (r *Registry) All() []*Interface {
	r.mu.Lock()
	defer r.mu.Unlock()
	var all []*Interface
	for _, inScope := range r.byScope {
		for i := range inScope {
			all = append(all, i)
		}
	}
	slices.SortFunc(all, func(a, b *Interface) int {
		return cmp.Or(cmp.Compare(a.scope.text, b.scope.text), cmp.Compare(a.name, b.name))
	})
	return all
}

// EndScope ends the Interfaces whose literal scope is path, but for those kept.
func (r *Registry) EndScope(path wip.Path, kept []*Interface) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range r.byScope[string(path)] {
		if i.scope.literal() && !slices.Contains(kept, i) {
			r.end(i)
		}
	}
}

// end needs r.mu.
func (r *Registry) end(i *Interface) {
	if i.current.Swap(nil) == nil {
		return
	}
	if delete(r.byScope[i.scope.text], i); len(r.byScope[i.scope.text]) == 0 {
		delete(r.byScope, i.scope.text)
	}
	if i.scope.literal() {
		r.literals.Delete(wip.Reference{Scope: wip.Path(i.scope.text), Name: i.name})
	} else if others := slices.DeleteFunc(slices.Clone(r.named(i.name)), func(o *Interface) bool { return o == i }); len(others) > 0 {
		r.patterns.Store(i.name, others)
	} else {
		r.patterns.Delete(i.name)
	}
}

func (r *Registry) settings(subject reflect.Type, options []Option) *codec.Settings {
	s := codec.NewSettings(r.catalog, subject)
	Options(options...)(s)
	return s
}
