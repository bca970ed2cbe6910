package proxy

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

const (
	// markPrefix starts the element of Via that each forwarding Host adds. All its
	// mounts share one mark, or a loop would be walked once for each order of them.
	markPrefix = "1.1 wip-"
	// maxHops ends a loop through replicas, whose marks differ.
	maxHops = 8
	// waitHeader says for how many milliseconds an observation is still awaited.
	waitHeader = "Wip-Wait"
)

// A hop is one request to the upstream.
type hop struct {
	*mounted
	route  wip.Route
	host   wip.Host
	outer  context.Context // of the request that is being answered
	ctx    context.Context
	cancel context.CancelFunc
	marks  []string
	header http.Header
}

type hopKey struct{}

// begin returns the hop for a request, unless that has been here before.
func (m *mounted) begin(ctx context.Context, route wip.Route) (*hop, error) {
	h := &hop{mounted: m, route: route, host: m.remote, outer: ctx, marks: marksOf(ctx)}
	switch {
	case slices.Contains(h.marks, m.mark):
		return nil, m.failure(wip.CodeInternal, "is part of a loop of proxies")
	case len(h.marks) >= maxHops:
		return nil, m.failure(wip.CodeInternal, "lies past the limit of "+strconv.Itoa(maxHops)+" proxies in a row")
	}
	h.marks = append(h.marks, m.mark)

	// Giving up before a proxy downstream does lets it have the rest of the listing.
	if wait, err := strconv.ParseUint(wiphost.Header(ctx).Get(waitHeader), 10, 31); err == nil && route == wip.RouteObserve {
		ctx, h.cancel = context.WithTimeout(ctx, time.Duration(wait)*time.Millisecond*3/4)
	}
	if m.local == nil {
		h.header = h.headerFor(ctx)
	} else if host, err := m.local(ctx); err != nil || host == nil {
		h.end()
		return nil, h.unpicked(err)
	} else {
		h.host, ctx = client.Checked(host), withoutValues{ctx}
	}
	h.ctx = context.WithValue(ctx, hopKey{}, h)
	return h, nil
}

func (h *hop) end() {
	if h.cancel != nil {
		h.cancel()
	}
}

// ended reports whether ctx has ended. A Host in this process has the same
// deadline, and may notice it a moment before ctx does.
func ended(ctx context.Context) bool {
	if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
		<-ctx.Done()
	}
	return ctx.Err() != nil
}

// marksOf returns the marks of the Hosts that have forwarded a request.
func marksOf(ctx context.Context) (marks []string) {
	header := wiphost.Header(ctx)
	if before, ok := ctx.Value(hopKey{}).(*hop); ok && header == nil {
		return slices.Clone(before.marks)
	}
	for _, line := range header["Via"] {
		for element := range strings.SplitSeq(line, ",") {
			if element = strings.TrimSpace(element); strings.HasPrefix(element, markPrefix) && len(marks) < maxHops {
				marks = append(marks, element)
			}
		}
	}
	return marks
}

func (h *hop) headerFor(ctx context.Context) http.Header {
	header := make(http.Header, 2)
	for _, from := range h.options.headers {
		for name, values := range from(ctx) {
			header[http.CanonicalHeaderKey(name)] = values
		}
	}
	header["Via"] = []string{strings.Join(h.marks, ", ")}
	if deadline, ok := ctx.Deadline(); ok && h.route == wip.RouteObserve {
		header[waitHeader] = []string{strconv.FormatInt(max(0, time.Until(deadline).Milliseconds()), 10)}
	}
	return header
}

func outgoingHeader(ctx context.Context) http.Header { return ctx.Value(hopKey{}).(*hop).header }

// withoutValues keeps the caller's header and identity from a Host in this process.
type withoutValues struct{ context.Context }

func (withoutValues) Value(any) any { return nil }
