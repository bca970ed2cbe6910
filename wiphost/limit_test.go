package wiphost_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A maw takes arguments of every shape.
type maw struct{}

type morsels struct {
	Text   string         `json:"text,omitempty"`
	Count  int            `json:"count,omitempty"`
	Number float64        `json:"number,omitempty"`
	Bytes  []byte         `json:"bytes,omitempty"`
	Entry  wip.Path       `json:"entry,omitempty"`
	Any    any            `json:"any,omitempty"`
	Raw    jsontext.Value `json:"raw,omitempty"`
	Grid   [][][]int      `json:"grid,omitempty"`
	Map    map[string]int `json:"map,omitempty"`
	Words  []string       `json:"words,omitempty" validate:"dive,min=1"`
	Unique []int          `json:"unique,omitempty" validate:"omitempty,unique"`
	Bulky  []struct {
		Pad *[1]int `json:"pad"`
		_   [4096]byte
	} `json:"bulky,omitempty"`
}

func (maw) Eat(morsels) {}

// A warren has children under any name, and lists some of them.
type warren struct {
	width int
	name  string
}

func (w warren) WIPChild(_ context.Context, name string) (any, error) {
	return warren{w.width, name}, nil
}

func (w warren) WIPDescription(context.Context) (string, error) {
	if strings.HasPrefix(w.name, "broken") {
		return "", io.ErrUnexpectedEOF
	}
	return "", nil
}

func (w warren) WIPChildren(context.Context) ([]tree.Child, error) {
	children := make([]tree.Child, w.width)
	for i := range children {
		children[i] = tree.Child{Name: strconv.Itoa(i), Value: warren{width: w.width}}
	}
	return children, nil
}

func (warren) Dig() {}

// mawHost has a maw at /a, and endless warrens of several widths and guards.
func mawHost(t testing.TB, options ...wiphost.Option) http.Handler {
	host := wiphost.New(append([]wiphost.Option{wiphost.Logger(slog.New(slog.DiscardHandler))}, options...)...)
	host.Mount("/a", maw{}, host.Register("/", "maw", maw{}, registry.ReadOnly("Eat")))
	digs := tree.For[warren](host.Register("/", "warren", warren{}))
	for _, width := range []int{1, 9, 9_999, 10_000} {
		host.Mount(fmt.Sprint("/w", width), warren{width: width}, digs)
	}
	host.Mount("/locked", warren{width: 1}, digs, tree.LockPerObject())
	host.Use(middleware.Validate())
	handler, err := host.Handler()
	require.NoError(t, err)
	return handler
}

// A probe is a request to a mawHost.
type probe struct{ route, body string }

func probeCall(path, iface, operation, arguments string) probe {
	return probe{"call_operation", `{"arguments":` + arguments + `,"interface":{"reference":{"name":"` + iface +
		`","scope":"/"}},"operation":"` + operation + `","target":{"path":"` + path + `"}}`}
}

func probeEat(member, value string) probe {
	return probeCall("/a", "maw", "eat", `{"`+member+`":`+value+`}`)
}

func probeObserve(path string, depth int64) probe {
	return probe{"observe", fmt.Sprintf(`{"path":"%s","depth":%d}`, path, depth)}
}

func (p probe) to(handler http.Handler) servedReply {
	return postDirectly(handler, p.route, strings.NewReader(p.body))
}

func nestedLists(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

func (p probe) paddedTo(size int) probe {
	return probe{p.route, p.body + strings.Repeat(" ", size-len(p.body))}
}

func TestEachLimitAdmitsItsValueAndRefusesOneMore(t *testing.T) {
	nestedFor := func(path, iface, operation, member string) func(int) probe {
		return func(n int) probe { return probeCall(path, iface, operation, `{"`+member+`":`+nestedLists(n-2)+`}`) }
	}
	for name, c := range map[string]struct {
		option wiphost.Option
		limit  int
		probe  func(n int) probe
		within string // the code at the limit
	}{
		"body":                  {nil, 4 << 20, probeObserve("/", 0).paddedTo, ""},
		"MaxBody":               {wiphost.MaxBody(300), 300, probeEat("count", "1").paddedTo, ""},
		"nesting in any":        {nil, 64, nestedFor("/a", "maw", "eat", "any"), ""},
		"nesting in raw JSON":   {nil, 64, nestedFor("/a", "maw", "eat", "raw"), ""},
		"nesting in a Go type":  {wiphost.MaxNesting(4), 4, nestedFor("/a", "maw", "eat", "grid"), ""},
		"nesting, ill-typed":    {nil, 64, nestedFor("/a", "maw", "eat", "count"), answersInvalid},
		"nesting, unknown name": {nil, 64, nestedFor("/a", "maw", "eat", "other"), answersInvalid},
		"nesting, no Object":    {nil, 64, nestedFor("/b", "maw", "eat", "any"), "not_found"},
		"nesting, no Interface": {nil, 64, nestedFor("/a", "paw", "eat", "any"), "interface_mismatch"},
		"nesting, no operation": {nil, 64, nestedFor("/a", "maw", "fast", "any"), "operation_not_found"},
		"nesting, no path":      {nil, 64, nestedFor("a", "maw", "eat", "any"), "invalid_request"},
		"nesting in observe":    {nil, 64, func(n int) probe { return probe{"observe", `{"path":` + nestedLists(n-1) + "}"} }, "invalid_request"},
		"nesting in a fetch":    {nil, 64, func(n int) probe { return probe{"fetch_interface", nestedLists(n)} }, "invalid_request"},
		"Objects":               {nil, 10_000, func(n int) probe { return probeObserve(fmt.Sprint("/w", n-1), 1) }, ""},
		"MaxObjects":            {wiphost.MaxObjects(5), 5, func(n int) probe { return probeObserve("/w1", int64(n-1)) }, ""},
		"levels":                {nil, 64, func(n int) probe { return probeObserve("/w1", int64(n)) }, ""},
		"a listed path":         {nil, 8 << 10, func(n int) probe { return probeObserve("/w1/"+strings.Repeat("x", n-4), 1) }, ""},
		"names below a mount":   {nil, tree.MaxDepth, func(n int) probe { return probeObserve("/w1"+strings.Repeat("/x", n), 0) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			if c.option == nil {
				c.option = wiphost.Timeout(time.Minute)
			}
			handler := mawHost(t, c.option)
			for range 2 { // the second time, the Host has met the call before
				past := c.probe(c.limit + 1).to(handler)
				assert.Equal(t, answersLimit, past.code())
				assert.Contains(t, past.body, fmt.Sprint("limit of ", c.limit, " "))
				assert.Equal(t, c.within, c.probe(c.limit).to(handler).code())
			}
		})
	}
}

// An endlessBody counts what is taken from it.
type endlessBody struct{ taken int }

func (b *endlessBody) Read(p []byte) (int, error) {
	b.taken += len(p)
	return len(p), nil
}

func TestABodyIsNotReadPastTheLimit(t *testing.T) {
	handler, body := mawHost(t), new(endlessBody)
	assert.Equal(t, answersLimit, postDirectly(handler, "observe", body).code())
	assert.Equal(t, 4<<20+1, body.taken)

	body.taken = 0
	announced := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.ContentLength = 4<<20 + 1
		handler.ServeHTTP(w, r)
	})
	assert.Equal(t, answersLimit, postDirectly(announced, "observe", body).code())
	assert.Zero(t, body.taken)
}

func TestAClientThatSendsTooMuchOverASocketGetsTheRefusal(t *testing.T) {
	site, body := serveAt(t, mawHost(t), ""), probeObserve("/", 0).paddedTo(16<<20).body
	assert.Equal(t, answersLimit, site.post("observe", body, nil).code())
	chunked := io.MultiReader(strings.NewReader(body))
	assert.Equal(t, answersLimit, site.send(http.MethodPost, "/v1/observe", chunked, nil).code())
	assert.Equal(t, http.StatusOK, site.observe("/a").status)
}

func TestTheLargestValuesOfTheOptionsMeanNoLimit(t *testing.T) {
	site := serveOnEcho(t, stuntHost(func(ctx context.Context) (any, error) {
		deadline, _ := ctx.Deadline()
		return deadline.After(time.Now().AddDate(100, 0, 0)), nil
	}, wiphost.MaxBody(math.MaxInt), wiphost.MaxObjects(math.MaxInt), wiphost.Timeout(math.MaxInt64)))
	assert.Contains(t, site.perform("read", nil).body, `"result":true`)
	assert.Equal(t, http.StatusOK, site.post("observe", `{"path":"/","depth":9}`, nil).status)
}
