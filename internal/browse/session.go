package browse

import (
	"context"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// A Session makes calls for one user.
//
// The first inspection or read of a path takes a snapshot of what the user saw. A write is
// refused if the Object has changed since, and a write to a path that was never
// seen runs on the Object as it is.
type Session struct {
	Client *client.Client
	Memory Memory
	// EveryReadRenews makes each read take a new snapshot. Otherwise only an inspection
	// or "get" does, and other reads are refused once the path leads to another Object.
	EveryReadRenews bool
	// Force makes calls as if nothing had been seen.
	Force bool
}

// A Change is why a call was refused.
type Change int

// The reasons for a [ChangedError].
const (
	ObjectChanged    Change = iota // since the user saw it
	SignatureChanged               // since the user inspected it
	PagesChanged                   // since the page or piece before
	SnapshotLost                   // so nobody can tell
)

// A ChangedError says that nothing ran, because the call rests on something
// that no longer holds.
type ChangedError struct {
	Path   wip.Path
	Change Change
}

// Error says what changed.
func (e *ChangedError) Error() string {
	path := jsonio.Show(e.Path)
	switch e.Change {
	case SignatureChanged:
		return "the operation's signature has changed since you inspected " + path
	case PagesChanged:
		return path + " has changed since the page or piece before this one"
	case SnapshotLost:
		return "what you saw of " + path + " is no longer remembered"
	default:
		return path + " has changed since you looked at it"
	}
}

// A Request is a call as a user asks for it.
type Request struct {
	Path      wip.Path
	Interface string // as typed; "" if any will do
	Operation string // bare, or as interface#operation
	ReadOnly  bool   // any other operation fails with [client.ErrNotReadOnly]
	// Arguments returns the arguments as JSON, which is then converted leniently.
	// If it is nil, there are none.
	Arguments func(*wip.Schema, *wip.Operation) ([]byte, error)
}

// Resolve finds the request's operation among those of an Object.
func (q *Request) Resolve(ctx context.Context, object *client.Object) (*client.Interface, *wip.Operation, error) {
	via, name := q.Interface, q.Operation
	if i := strings.LastIndexByte(name, '#'); i > 0 && via == "" {
		via, name = name[:i], name[i+1:]
	}
	var opts []client.CallOption
	if q.ReadOnly {
		opts = append(opts, client.ReadOnly())
	}
	if via != "" {
		ref, err := object.Reference(via)
		if err != nil {
			return nil, nil, err
		}
		opts = append(opts, client.Via(ref))
	}
	iface, err := object.Resolve(ctx, name, opts...)
	if err != nil {
		return nil, nil, err
	}
	return iface, iface.Descriptor.Operation(name), nil
}

// maxResolutions is how often a call is prepared anew because its Interface was
// replaced while it was on its way.
const maxResolutions = 3

// Call makes a call. The Result is never nil: after an error it holds as much as
// was found out, such as the operation that the arguments did not fit.
//
// A read is remembered only by [Session.Shown], since the user may not get to see it.
func (s *Session) Call(ctx context.Context, q Request) (*Result, error) {
	var result *Result
	var err error
	for range maxResolutions {
		result = new(Result)
		err = s.Client.Retry(ctx, q.Path, func(object *client.Object) error {
			*result = Result{Object: object, observed: object.Seen()}
			return s.attempt(ctx, &q, result)
		})
		if result.Operation == nil || !InterfaceOutdated(err) {
			break
		}
	}
	if result.Object == nil && wip.CodeOf(err) == wip.CodeNotFound {
		s.outdate(q.Path)
	}
	return result, err
}

// InterfaceOutdated reports whether a call was refused for the Interface that it named.
func InterfaceOutdated(err error) bool {
	code := wip.CodeOf(err)
	return code == wip.CodeInterfaceMismatch || code == wip.CodeInterfaceValidatorMismatch || code == wip.CodeInterfaceValidatorRequired
}

func (s *Session) attempt(ctx context.Context, q *Request, r *Result) (err error) {
	r.Interface, r.Operation, err = q.Resolve(ctx, r.Object)
	if err == nil && q.Arguments != nil {
		r.arguments, err = q.Arguments(r.Interface.Schema, r.Operation)
	}
	if err != nil {
		return err
	}
	seen, found := snapshot{}, unseen
	if !s.Force {
		seen, found = s.Memory.load(q.Path)
	}
	if r.Operation.ReadOnly() {
		return s.read(ctx, r, seen, found)
	}
	return s.write(ctx, r, seen, found)
}

func (s *Session) renews(op *wip.Operation) bool { return s.EveryReadRenews || showsObject(op) }

// showsObject reports whether op is a read-only "get" with no required parameter.
func showsObject(op *wip.Operation) bool {
	required := func(parameter wip.Field) bool { return parameter.Required }
	return op.Name == "get" && op.ReadOnly() && !slices.ContainsFunc(op.Parameters, required)
}

func (s *Session) read(ctx context.Context, r *Result, seen snapshot, found presence) error {
	path := r.Object.Path()
	r.Replaced = found == remembered && seen.Ref != optionalDigest(r.observed.Ref)
	if r.Replaced && !s.renews(r.Operation) {
		return &ChangedError{path, ObjectChanged}
	}
	if len(seen.Pages) > 0 && seen.wouldMixVersions(r.page(r.cursorArgument())) {
		return &ChangedError{path, PagesChanged}
	}
	return r.send(ctx)
}

func (s *Session) write(ctx context.Context, r *Result, seen snapshot, found presence) error {
	path, sent := r.Object.Path(), r.observed
	switch {
	case found == unseen:
	case found == forgotten:
		return &ChangedError{path, SnapshotLost}
	case !seen.mayStillBe(&r.observed):
		s.outdate(path)
		return &ChangedError{path, ObjectChanged}
	case seen.signatureChanged(r.Interface, r.Operation.Name):
		return &ChangedError{path, SignatureChanged}
	case seen.Validator.Present:
		sent.Validator = seen.Validator
		r.Object = s.Client.Restore(path, sent)
	}
	err := r.send(ctx)
	if found == remembered && wip.CodeOf(err) == wip.CodeValidatorMismatch {
		s.outdate(path)
		return &ChangedError{path, ObjectChanged} // which is not retried
	} else if err != nil {
		return err
	}
	lost := r.Object.Stale()
	r.Replaced = lost && found == remembered
	s.Memory.wrote(write{
		path: path, ref: optionalDigest(sent.Ref), state: stateDigest(&r.observed),
		sent: sent.Validator, after: r.Object.Seen().Validator, lost: lost,
	})
	return nil
}

func (s *Session) outdate(path wip.Path) {
	seen, found := s.Memory.load(path)
	if found == remembered && !seen.Outdated {
		seen.Outdated = true
		s.Memory.store(path, seen)
	}
}

// Shown notes that the user has been given a result. A write's result takes no
// snapshot, and is ignored.
func (s *Session) Shown(r *Result) {
	if r.Value == nil || !r.Operation.ReadOnly() {
		return
	}
	path := r.Object.Path()
	seen, found := s.Memory.load(path)
	if found == unseen || s.renews(r.Operation) {
		seen = seen.renewed(&r.observed)
	} else if found == forgotten {
		return // this read must not pass for the first
	}
	if _, next := r.Next(); next != nil {
		seen = seen.withPage(r.page(next))
	}
	s.Memory.store(path, seen)
}

// Inspected notes that the user has been shown an Object with these Interfaces.
func (s *Session) Inspected(object *client.Object, interfaces []*client.Interface) {
	seen, _ := s.Memory.load(object.Path())
	seen = seen.renewed(new(object.Seen()))
	seen.Interfaces = make([]seenInterface, len(interfaces))
	for i, iface := range interfaces {
		seen.Interfaces[i] = newSeenInterface(iface)
	}
	s.Memory.store(object.Path(), seen)
}
