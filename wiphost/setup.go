package wiphost

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/fault"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/wip"
)

// setup remembers what was done to a Host until it serves, so that all the
// mistakes can be reported together.
type setup struct {
	serving atomic.Bool
	mu      sync.Mutex
	steps   []step
}

// A step is one call of New, Register, Mount, Expose or Use.
type step struct {
	call       string
	args       []string
	pc         uintptr
	err        error
	registered []*interfaces.Handle
	valueTypes []reflect.Type // that its policies are about
}

// String returns the call and where it was made.
func (s *step) String() string {
	args := make([]string, len(s.args))
	for i, arg := range s.args {
		args[i] = strconv.Quote(arg)
	}
	frame, _ := runtime.CallersFrames([]uintptr{s.pc}).Next()
	return fmt.Sprintf("%s:%d: %s(%s)", filepath.Base(frame.File), frame.Line, s.call, strings.Join(args, ", "))
}

// record must be called directly by the exported method. Once the Host serves,
// a mistake is the handle's to report, and is logged in case nobody asks.
func (h *Host) record(s step) {
	var pc [1]uintptr
	runtime.Callers(3, pc[:])
	s.pc = pc[0]
	h.setup.mu.Lock()
	serving := h.setup.serving.Load()
	if !serving {
		h.setup.steps = append(h.setup.steps, s)
	}
	h.setup.mu.Unlock()
	if serving && s.err != nil {
		h.config.log().Error("wip: a change to the Host was refused", "call", s.String(), "error", s.err)
	}
}

// admit checks a Definition against the policies. Before the Host serves, more
// may come, so that waits for ready.
func (h *Host) admit(def *interfaces.Definition) error {
	h.logOmissions(def.Omissions())
	if !h.setup.serving.Load() {
		return nil
	}
	return h.policies.Load().prepare(def).err
}

func (h *Host) logOmissions(omissions []codec.Omission) {
	for _, omission := range omissions {
		h.config.log().Warn("wip: left out by registry.Lenient", "what", omission.What, "reason", omission.Reason)
	}
}

// ready returns every set-up mistake, and extra among them. With none, the Host serves.
func (h *Host) ready(extra error) error {
	for {
		h.setup.mu.Lock()
		steps := slices.Clone(h.setup.steps)
		h.setup.mu.Unlock()
		if mistakes := append(h.mistakesIn(steps), leaves(extra)...); len(mistakes) > 0 {
			return setupError(mistakes)
		}
		if h.setup.finish(len(steps)) {
			return nil
		}
	}
}

// finish ends the set-up, unless it has more steps than those that were checked.
func (s *setup) finish(checked int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.steps) > checked {
		return false
	}
	s.steps = nil
	s.serving.Store(true)
	return true
}

func (h *Host) mistakesIn(steps []step) (mistakes []error) {
	for i := range steps {
		s := &steps[i]
		errs := leaves(s.err)
		for _, iface := range s.registered {
			errs = append(errs, leaves(h.checkInterface(iface, steps))...)
		}
		for _, t := range s.valueTypes {
			errs = append(errs, leaves(h.checkValueType(t, steps))...)
		}
		said := map[string]bool{}
		for _, err := range errs {
			if said[err.Error()] || belongsToAnotherStep(err, s, steps) {
				continue
			}
			said[err.Error()] = true
			mistakes = append(mistakes, fmt.Errorf("%s: %w", s, err))
		}
	}
	return mistakes
}

// belongsToAnotherStep reports whether err, met in s, only echoes a mistake made elsewhere.
func belongsToAnotherStep(err error, s *step, steps []step) bool {
	if unregistered, ok := errors.AsType[*interfaces.UnregisteredError](err); ok {
		return slices.ContainsFunc(steps, func(s step) bool { return slices.Contains(s.registered, unregistered.Handle) })
	}
	_, inMiddleware := errors.AsType[*fault.Local](err)
	return inMiddleware && s.call != "Use"
}

// checkValueType refuses a policy about a type that it can never meet, since its
// author believes that something is hidden.
func (h *Host) checkValueType(t reflect.Type, steps []step) error {
	anyFailed := slices.ContainsFunc(steps, func(s step) bool { return s.err != nil })
	if anyFailed || h.tree.MayHold(t) { // what failed may have had that type
		return nil
	}
	for _, handle := range h.registry.All() {
		if def := handle.Definition(); def != nil && def.MayMeet(t) {
			return nil
		}
	}
	return fmt.Errorf("a policy is about %s, and no Object, record of tree.Rows or result can be one; "+
		"name the type that is published, or call Use after mounting it", t)
}

func (h *Host) checkInterface(i *interfaces.Handle, steps []step) error {
	def := i.Definition()
	if def == nil {
		if draft := i.Draft(); draft != nil {
			return h.policies.Load().prepare(draft).err
		}
		return nil
	}
	err, scope := h.policies.Load().prepare(def).err, wip.Path(i.Scope())
	// A mount that failed would have made the scope.
	failedInScope := func(s step) bool {
		return (s.call == "Mount" || s.call == "Expose") && s.err != nil && scope.Contains(wip.Path(s.args[0]))
	}
	if i.Literal() && !h.tree.IsScope(scope) && !slices.ContainsFunc(steps, failedInScope) {
		return errors.Join(err, fmt.Errorf(`its scope is neither a mount nor a plain parent; mount a value at or below %s, or use a pattern such as %q`,
			scope, scope.Parent().Child("*")))
	}
	return err
}

// leaves takes joined errors apart, but not one that adds words of its own.
func leaves(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case !ok || err.Error() != fmt.Sprint(errors.Join(joined.Unwrap()...)):
		return []error{err}
	}
	var all []error
	for _, inner := range joined.Unwrap() {
		all = append(all, leaves(inner)...)
	}
	return all
}

// A setupError is all the mistakes in a Host's set-up, one to a line.
type setupError []error

func (e setupError) Unwrap() []error { return e }

func (e setupError) Error() string {
	if len(e) == 1 {
		return "wiphost: " + e[0].Error()
	}
	text := fmt.Appendf(nil, "wiphost: %d set-up mistakes:", len(e))
	for _, err := range e {
		text = fmt.Appendf(text, "\n  %v", err)
	}
	return string(text)
}
