package proxy

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/wip"
)

// mounted is an upstream at one path of one Host. Its methods take and give this
// Worldspace's paths, scopes and entries, and the upstream's own refs and validators.
//
// An error that matches a [*wip.Failure] promises that nothing was changed. That
// failure goes to the caller, and what wraps it goes to the log. Any other error of
// a call means that its outcome is unknown.
type mounted struct {
	*upstream
	place engine.Place
	at    mountPoint
	mark  string // in Via
	kind  string // sets its refs apart from those of an earlier upstream at this path

	descriptors descriptorCache
	clashes     sync.Map // the wip.References that have been logged as taken
}

func (u *upstream) open(place engine.Place) (*engine.Subtree, error) {
	if u.err != nil {
		return nil, u.err
	}
	if len(place.Options.Named()) > 0 || place.Options.Guard != nil || len(place.Options.Rows) > 0 {
		return nil, errors.New("another Host brings its own Interfaces and guards; mount it without any")
	}
	m := &mounted{
		upstream: u, place: place, at: mountPoint(place.Path),
		mark: markPrefix + hex.EncodeToString(place.HostID[8:]), kind: strconv.Itoa(place.Generation),
	}
	return &engine.Subtree{
		Root:     func() engine.Object { return &object{mounted: m} },
		Prefetch: m.prefetch,
		Guard:    guard.None, // the upstream has its own
		Open:     true,
	}, nil
}

func (m *mounted) observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	r, err := m.begin(ctx, wip.RouteObserve)
	if err != nil {
		return wip.Observation{}, err
	}
	defer r.end()
	seen, err := r.host.Observe(r.ctx, m.at.up(path), depth)
	if err != nil {
		return wip.Observation{}, r.explain(err)
	}
	seen = m.at.observation(&seen)
	seen.Object.Name = path.Name()
	return seen, nil
}

func (m *mounted) fetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	r, err := m.begin(ctx, wip.RouteFetchInterface)
	if err != nil {
		return wip.Interface{}, err
	}
	defer r.end()
	iface, err := r.host.FetchInterface(r.ctx, wip.Reference{Scope: m.at.up(ref.Scope), Name: ref.Name})
	if err != nil {
		return wip.Interface{}, r.explain(err)
	}
	iface.Reference = ref
	return iface, nil
}

// send makes a call whose paths are the upstream's already.
func (m *mounted) send(ctx context.Context, call wip.Call, schema *wip.Schema) (wip.Result, error) {
	r, err := m.begin(ctx, wip.RouteCallOperation)
	if err != nil {
		return wip.Result{}, err
	}
	defer r.end()
	result, err := r.host.CallOperation(r.ctx, call)
	if err != nil {
		return wip.Result{}, r.explain(err)
	}
	var walk wip.Walk
	if wip.Path(m.at) != wip.Root {
		walk.Entry = func(entry wip.Path) (wip.Path, error) { return m.at.down(entry), nil }
	}
	if result.Value, err = schema.Result(call.Operation, result.Value, walk); err != nil {
		return wip.Result{}, r.explain(fmt.Errorf("%w: its result breaks the Descriptor: %w", client.ErrOutcomeUnknown, err))
	}
	return result, nil
}
