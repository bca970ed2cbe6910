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

// A request is one request to the upstream.
type request struct {
	*mounted
	route  wip.Route
	host   wip.Host
	outer  context.Context // of the request that is being answered
	ctx    context.Context
	cancel context.CancelFunc
	marks  []string
	header http.Header
}

type requestKey struct{}

// begin returns the request for a request, unless that has been here before.
func (m *mounted) begin(ctx context.Context, route wip.Route) (*request, error) {
	r := &request{mounted: m, route: route, host: m.remote, outer: ctx, marks: marksOf(ctx)}
	switch {
	case slices.Contains(r.marks, m.mark):
		return nil, m.failure(wip.CodeInternal, "is part of a loop of proxies")
	case len(r.marks) >= maxHops:
		return nil, m.failure(wip.CodeInternal, "lies past the limit of "+strconv.Itoa(maxHops)+" proxies in a row")
	}
	r.marks = append(r.marks, m.mark)

	// Giving up before a proxy downstream does lets it have the rest of the listing.
	if wait, err := strconv.ParseUint(wiphost.Header(ctx).Get(waitHeader), 10, 31); err == nil && route == wip.RouteObserve {
		ctx, r.cancel = context.WithTimeout(ctx, time.Duration(wait)*time.Millisecond*3/4)
	}
	if m.local == nil {
		r.header = r.headerFor(ctx)
	} else if host, err := m.local(ctx); err != nil || host == nil {
		r.end()
		return nil, r.unpicked(err)
	} else {
		r.host, ctx = client.Checked(host), withoutValues{ctx}
	}
	r.ctx = context.WithValue(ctx, requestKey{}, r)
	return r, nil
}

func (r *request) end() {
	if r.cancel != nil {
		r.cancel()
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
	if before, ok := ctx.Value(requestKey{}).(*request); ok && header == nil {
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

func (r *request) headerFor(ctx context.Context) http.Header {
	header := make(http.Header, 2)
	for _, from := range r.options.headers {
		for name, values := range from(ctx) {
			header[http.CanonicalHeaderKey(name)] = values
		}
	}
	header["Via"] = []string{strings.Join(r.marks, ", ")}
	if deadline, ok := ctx.Deadline(); ok && r.route == wip.RouteObserve {
		header[waitHeader] = []string{strconv.FormatInt(max(0, time.Until(deadline).Milliseconds()), 10)}
	}
	return header
}

func outgoingHeader(ctx context.Context) http.Header {
	return ctx.Value(requestKey{}).(*request).header
}

// withoutValues keeps the caller's header and identity from a Host in this process.
type withoutValues struct{ context.Context }

func (withoutValues) Value(any) any { return nil }
