package wiphost

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/govalue"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/mountopt"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// A Host offers one Worldspace. Its methods are safe for concurrent use, also
// while it serves and from within an operation.
type Host struct {
	config   config
	made     time.Time
	registry *interfaces.Registry
	tree     *engine.Tree
	policies atomic.Pointer[policies]
	setup    setup
	budget   *budget

	exchanges sync.Pool
	repeats   wire.Repeats
}

// New returns a Host with an empty Worldspace.
func New(options ...Option) *Host {
	h := &Host{config: defaults, made: time.Now()}
	for _, option := range options {
		option(&h.config)
	}
	var err error
	h.registry, err = interfaces.New(registry.Options(h.config.declared...), h.admit)
	h.tree = engine.New(engine.Config{Registry: h.registry, Secret: h.config.secret, TimeLimit: h.config.timeout, SourceOf: govalue.Source})
	h.budget = newBudget(int64(h.config.maxMemory))
	h.policies.Store(h.newPolicies(nil))
	h.record(step{call: "New", err: errors.Join(err, h.config.check())})
	return h
}

// Register reflects prototype into the Interface of that scope and name.
// Prototype is a nil pointer to a Go interface, or a concrete value for its
// exported methods. Scope is the path of a mount or of a plain parent, a
// pattern such as "/repos/*", or [registry.Self].
//
// Mistakes are reported by the handle's Err, and by Attach if it is yet to come.
func (h *Host) Register(scope, name string, prototype any, options ...registry.Option) *registry.Interface {
	handle := h.registry.Register(scope, name, prototype, registry.Options(options...))
	h.record(step{call: "Register", args: []string{scope, name}, err: handle.Err(), registered: []*interfaces.Handle{handle}})
	return (*registry.Interface)(handle)
}

// Mount puts value at path, and creates the plain parents above it. The
// options are the Interfaces that value publishes, in order, and optionally a
// [tree.Guard], [tree.For] rules for its children, and a [tree.Description].
//
// Mistakes are reported by the handle's Err, and by Attach if it is yet to come.
func (h *Host) Mount(path string, value any, options ...tree.Option) *tree.Mount {
	m := h.tree.Mount(path, value, mountopt.Read(options))
	h.record(step{call: "Mount", args: []string{path}, err: m.Err()})
	return (*tree.Mount)(m)
}

// Expose is Register and Mount in one, for a pointer to a struct. Exported
// methods become operations. Exported fields that hold structs with methods
// become children, alone or in a map or slice, and a read-only operation "get"
// returns the other exported fields. Options apply to the struct itself, or
// inside [registry.For] to a child's type.
func (h *Host) Expose(path string, value any, options ...registry.Option) *tree.Mount {
	m := govalue.Expose(h.tree, h.registry, path, value, registry.Options(options...))
	h.record(step{call: "Expose", args: []string{path}, err: m.Err(), registered: m.Registered()})
	return (*tree.Mount)(m)
}

// Update runs fn under the Host's own lock, held for writing, so that other code
// can change values that are mounted without a [tree.Guard].
//
// It counts as a write to every Object whose data the Host cannot compare; with
// paths, only to those at and below them. It waits for the lock no longer than the
// Host's [Timeout].
//
// Given the context of a method that holds the lock, it shares that method's hold,
// and takes turns with the method's other goroutines that do so. Inside fn, pass on
// the context that fn was given.
func (h *Host) Update(ctx context.Context, fn func(ctx context.Context) error, paths ...wip.Path) error {
	return h.tree.Lock().Update(ctx, fn, paths)
}

// View is [Host.Update] for code that only reads.
func (h *Host) View(ctx context.Context, fn func(ctx context.Context) error) error {
	return h.tree.Lock().View(ctx, fn)
}
