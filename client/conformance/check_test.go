package conformance_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/client/conformance"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type (
	colour string
	shape  interface{ area() }
	circle struct{ Radius float64 }
	point  struct{}
	every  struct {
		Done   bool
		Count  int
		Data   []byte
		Near   wip.Path
		Colour colour
		Shapes []shape
		Note   *string
		Any    any
	}
	counter struct{ n int }
)

func (circle) area()           {}
func (point) area()            {}
func (c *counter) Add()        { c.n++ }
func (c *counter) Paint(every) { c.n++ }
func (c *counter) Value() int  { return c.n }

// A branch has width children, each with as many again, down to its height.
type branch struct{ width, height int }

func (b branch) WIPChild(_ context.Context, name string) (any, error) {
	if i, err := strconv.Atoi(name); err != nil || i >= b.width || b.height == 0 {
		return nil, nil
	}
	return branch{b.width, b.height - 1}, nil
}

func (b branch) WIPChildren(context.Context) (children []tree.Child, _ error) {
	for i := 0; i < b.width && b.height > 0; i++ {
		children = append(children, tree.Child{Name: strconv.Itoa(i), Value: branch{b.width, b.height - 1}})
	}
	return children, nil
}

func counterHost(c *counter) (*wiphost.Host, *registry.Interface) {
	host := wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)))
	iface := host.Register("/", "counter", c, registry.Mutable(), registry.Enum[colour]("red"), registry.Union[shape](circle{}, point{}))
	host.Mount("/a/b/counter", c, iface)
	return host, iface
}

func view(t *testing.T, host *wiphost.Host) wip.Host {
	as, err := host.As(nil)
	require.NoError(t, err)
	return as
}

// onCall puts a function in the place of a Host's call_operation.
type onCall struct {
	wip.Host
	do func(context.Context, wip.Call) (wip.Result, error)
}

func (h onCall) CallOperation(ctx context.Context, call wip.Call) (wip.Result, error) {
	return h.do(ctx, call)
}

func TestASoundHostPassesUnderEachPolicyAndRunsNothing(t *testing.T) {
	everyone := func(context.Context) bool { return true }
	for name, policy := range map[string]func(*registry.Interface) wiphost.Middleware{
		"none":               func(*registry.Interface) wiphost.Middleware { return wiphost.Middleware{} },
		"denied":             func(i *registry.Interface) wiphost.Middleware { return middleware.Deny(everyone, i) },
		"hidden operation":   func(i *registry.Interface) wiphost.Middleware { return middleware.HideOperations(everyone, i, "add") },
		"required validator": func(i *registry.Interface) wiphost.Middleware { return middleware.RequireValidator(i) },
	} {
		t.Run(name, func(t *testing.T) {
			c := &counter{}
			host, iface := counterHost(c)
			host.Use(policy(iface))
			handler, err := host.Handler()
			require.NoError(t, err)
			server := httptest.NewServer(handler)
			defer server.Close()
			report, err := conformance.Check(t.Context(), conformance.Endpoint{URL: server.URL + "/"}, conformance.Options{Calls: true})
			require.NoError(t, err)
			assert.Empty(t, report.Breaches)
			assert.Empty(t, report.Unchecked)
			assert.Equal(t, 4, report.Objects)
			assert.Zero(t, c.n)
		})
	}
}

func TestALaxHostRunsEachSortOfWrongArgumentsOnce(t *testing.T) {
	host, _ := counterHost(&counter{})
	sound := view(t, host)
	ran := 0
	report, err := conformance.CheckHost(t.Context(), onCall{sound, func(ctx context.Context, call wip.Call) (wip.Result, error) {
		result, err := sound.CallOperation(ctx, call)
		if strings.HasPrefix(err.Error(), string(wip.CodeInvalidArguments)) {
			ran++
			return result, nil
		}
		return result, err
	}}, conformance.Options{Calls: true})
	require.NoError(t, err)
	assert.Len(t, report.Breaches, ran)
	for _, sort := range []string{
		"an unknown argument", "an unknown field", "a required field left out", "a string for a boolean", "2^53 for an integer",
		"a string for a number", "base64 that is not canonical", "a path with a trailing slash", "an undeclared case of an enum",
		"an object for a list", "a case without its payload", "a payload for a case that has none", "null for an optional argument",
	} {
		assert.Contains(t, fmt.Sprint(report.Breaches), "a call with "+sort+": want invalid_arguments, got success")
	}
}

func TestChangesByOthersAreNoBreach(t *testing.T) {
	for period, unchecked := range map[int]bool{3: false, 1: true} {
		c := &counter{}
		host, _ := counterHost(c)
		sound, calls := view(t, host), 0
		report, err := conformance.CheckHost(t.Context(), onCall{sound, func(ctx context.Context, call wip.Call) (wip.Result, error) {
			if calls++; calls%period == 0 {
				c.n++
			}
			return sound.CallOperation(ctx, call)
		}}, conformance.Options{Calls: true})
		require.NoError(t, err)
		assert.Empty(t, report.Breaches)
		assert.Equal(t, unchecked, len(report.Unchecked) > 0)
	}
}

func TestTheCrawlIsBoundedAndReachesPastALargeCollection(t *testing.T) {
	host, _ := counterHost(&counter{})
	host.Mount("/0wide", branch{5000, 1})
	host.Mount("/0endless", branch{1, 1 << 30})
	report, err := conformance.CheckHost(t.Context(), view(t, host), conformance.Options{MaxObjects: 100})
	require.NoError(t, err)
	assert.Empty(t, report.Breaches)
	assert.Equal(t, 100, report.Objects)
	assert.Len(t, report.Interfaces, 1)
	assert.Equal(t, "[observation: /: the crawl stopped at its limit of 100 Objects]", fmt.Sprint(report.Unchecked))
}

func TestAListingOverTheHostsLimitIsUnchecked(t *testing.T) {
	host := wiphost.New(wiphost.MaxObjects(5))
	host.Mount("/wide", branch{10, 1})
	report, err := conformance.CheckHost(t.Context(), view(t, host), conformance.Options{Paths: []wip.Path{"/", "/wide/7"}})
	require.NoError(t, err)
	assert.Empty(t, report.Breaches)
	assert.Equal(t, 3, report.Objects)
	assert.Contains(t, fmt.Sprint(report.Unchecked), "/wide: observe with its children: resource_limit_exceeded")
}

// doubling has a Descriptor of 60 types, whose smallest value has 2^60 parts.
type doubling struct{ wip.Host }

func (h doubling) FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	iface, err := h.Host.FetchInterface(ctx, ref)
	d, part := &wip.Descriptor{}, wip.Type{Kind: wip.KindString}
	for i := range 60 {
		fields := []wip.Field{{Name: "a", Required: true, Type: part}, {Name: "b", Required: true, Type: part}}
		part = wip.Type{Kind: wip.KindNamed, Name: fmt.Sprint("T", i)}
		d.Types = append(d.Types, wip.TypeDecl{Name: part.Name, Definition: wip.Type{Kind: wip.KindRecord, Fields: fields}})
	}
	d.Operations = []wip.Operation{{Name: "add", Parameters: d.Types[59].Definition.Fields, Returns: wip.Returns{Type: part}}}
	iface.Descriptor = d
	return iface, err
}

func TestArgumentsOfExponentialSizeAreUnchecked(t *testing.T) {
	host, _ := counterHost(&counter{})
	report, err := conformance.CheckHost(t.Context(), doubling{view(t, host)}, conformance.Options{Calls: true})
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(report.Unchecked), "its smallest arguments are too large")
}

func TestACheckThatIsCutOffSaysSoAndBlamesNobody(t *testing.T) {
	host, _ := counterHost(&counter{})
	ctx, cancel := context.WithCancel(t.Context())
	report, err := conformance.CheckHost(ctx, onCall{view(t, host), func(ctx context.Context, _ wip.Call) (wip.Result, error) {
		cancel()
		return wip.Result{}, ctx.Err()
	}}, conformance.Options{Calls: true})
	assert.ErrorIs(t, err, context.Canceled)
	assert.ErrorIs(t, err, client.ErrOutcomeUnknown)
	assert.Empty(t, report.Breaches)
	assert.Equal(t, 1, report.Calls)

	handler, err := host.Handler()
	require.NoError(t, err)
	for _, status := range []int{http.StatusUnauthorized, http.StatusTooManyRequests} {
		var requests atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1) > 4 {
				w.WriteHeader(status)
				return
			}
			handler.ServeHTTP(w, r)
		}))
		report, err = conformance.Check(t.Context(), conformance.Endpoint{URL: server.URL}, conformance.Options{})
		server.Close()
		var transport *client.TransportError
		require.ErrorAs(t, err, &transport)
		assert.Equal(t, status, transport.Status)
		assert.Empty(t, report.Breaches)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	host, _ := counterHost(&counter{})
	handler, err := host.Handler()
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NotEqual(t, "/elsewhere", r.URL.Path)
		if strings.HasSuffix(r.URL.Path, "/") {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	report, err := conformance.Check(t.Context(), conformance.Endpoint{URL: server.URL}, conformance.Options{})
	require.NoError(t, err)
	assert.Equal(t, "[http: fetch_interface: a slash after the route: want status 404, got 307 (2 times)]", fmt.Sprint(report.Breaches))
}

func ExampleCheck() {
	host := wiphost.New()
	host.Mount("/numbers", branch{width: 3, height: 1})
	handler, err := host.Handler()
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(handler)
	defer server.Close()

	report, err := conformance.Check(context.Background(), conformance.Endpoint{URL: server.URL}, conformance.Options{Calls: true})
	fmt.Println(report.Objects, report.Breaches, err)
	// Output: 5 [] <nil>
}

type label struct{ text string }

func (l *label) WIPDescription(context.Context) (string, error) { return l.text, nil }
func (l *label) Append(args struct{ Text string })              { l.text += args.Text }
func (l *label) Starts(args struct{ Text string }) bool         { return strings.HasPrefix(l.text, args.Text) }

func labelHost(t *testing.T) (wip.Host, *label) {
	host, l := wiphost.New(), &label{"a"}
	host.Mount("/label", l, host.Register("/", "label", l, registry.ReadOnly("Starts")))
	return view(t, host), l
}

func TestOthersMayChangeADescriptionDuringACheck(t *testing.T) {
	host, l := labelHost(t)
	other, err := client.New(host).Observe(t.Context(), "/label", 0)
	require.NoError(t, err)
	calls := 0
	report, err := conformance.CheckHost(t.Context(), onCall{host, func(ctx context.Context, call wip.Call) (wip.Result, error) {
		calls++
		if calls%5 == 0 { // each answer has the validator in its second spelling
			assert.NoError(t, other.Call(t.Context(), "append", `{"text":"a"}`, nil))
		}
		return host.CallOperation(ctx, call)
	}}, conformance.Options{Calls: true})
	require.NoError(t, err)
	assert.Empty(t, report.Breaches)
	assert.Empty(t, report.Unchecked)
	assert.Greater(t, len(l.text), 3)
}

func TestALaxHostRunsAReadWhereOneShowsTheFault(t *testing.T) {
	host, l := labelHost(t)
	report, err := conformance.CheckHost(t.Context(), onCall{host, func(ctx context.Context, call wip.Call) (wip.Result, error) {
		call.Arguments = []byte(`{"text":"!"}`)
		return host.CallOperation(ctx, call)
	}}, conformance.Options{Calls: true})
	require.NoError(t, err)
	assert.NotEmpty(t, report.Breaches)
	assert.Equal(t, "a", l.text)
}
