package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client/mcp"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

func TestReadRunsOnlyReadOnlyOperations(t *testing.T) {
	w := newWorld(t, "milk")
	for _, m := range []*model{
		w.model(t, mcp.ReadOnly()), w.connect(t, &sdk.StreamableClientTransport{Endpoint: w.endpoint(t, mcp.ReadOnly())}),
	} {
		assert.Equal(t, data(`{"title":"milk","done":false}`), m.ok("read", inspectFirst))
		assert.Contains(t, m.fails("read", completeOne), "does not mark this operation [read-only]")
		assert.Contains(t, m.fails("read", `{"path":"/todos","operation":"query","then":"complete"}`), "is not marked read-only")
		_, err := m.CallTool(t.Context(), &sdk.CallToolParams{Name: "invoke", Arguments: json.RawMessage(completeOne)})
		require.ErrorContains(t, err, "unknown tool")
		assert.NotContains(t, m.InitializeResult().Instructions, "invoke")
	}
	w.change(t, func() { assert.False(t, w.todos.all[0].done) })
}

func TestReadNoticesThatAnOperationHasBecomeAWrite(t *testing.T) {
	const list = `{"path":"/todos","operation":"list"}`
	w := newWorld(t)
	m := w.model(t)
	m.ok("read", list)
	require.NoError(t, w.listIface.Replace((*todos)(nil), registry.Mutable()))
	assert.Contains(t, m.fails("read", list), "Use invoke")
}

func TestThenAnswersWithOneTable(t *testing.T) {
	m := newWorld(t, "milk", "eggs", "tea").model(t)
	assert.Equal(t, data(`{"columns":["entry","title","done"],"rows":[["/todos/1","milk",false],["/todos/2","eggs",false]],"next_cursor":"2"}`),
		m.ok("read", `{"path":"/todos","operation":"query","arguments":{"limit":2},"then":"get"}`))
	assert.Regexp(t, `{"columns":\["entry","result","error"\],"rows":\[`+
		`\["/todos/9",null,"not_found: .*"\],\["/todos",null,"operation_not_found: .*"\],\["/todos/1",4,null\]\],"next_cursor":"1"}`,
		m.ok("read", `{"path":"/todos","operation":"query","arguments":{"limit":1,"also":["/todos/9","/todos"]},"then":"length"}`))
	assert.Contains(t, m.ok("read", `{"path":"/todos","operation":"list","then":"get"}`), "no entries")
}

func TestReadsAndWritesWorkThroughAProxy(t *testing.T) {
	const rename = `{"path":"/up/todos/1","operation":"rename","arguments":{"title":"%s"}}`
	w, gateway := newWorld(t, "milk"), wiphost.New()
	gateway.Mount("/up", proxy.New(w.server.URL))
	host, err := gateway.As(nil)
	require.NoError(t, err)
	m := w.modelOf(t, host)
	assert.Contains(t, m.ok("read", `{"path":"/up/todos","operation":"query","then":"get"}`), `["/up/todos/1","milk",false]`)
	for _, title := range []string{"oat milk", "soy milk"} {
		assert.Equal(t, data("null"), m.ok("invoke", fmt.Sprintf(rename, title)))
	}
	w.model(t).ok("invoke", renameFirst)
	assert.Contains(t, m.fails("invoke", fmt.Sprintf(rename, "tea")), changed)
}

var resumeIn = regexp.MustCompile(`"resume": "(.*)"\.$`)

// readToTheEnd goes on as the answers say, by resume or by next_X, and gives each
// answer's JSON to use, which returns the arguments for the next page or "".
func readToTheEnd[T any](m *model, limit int, input, arguments string, use func(T) (next string)) (calls int) {
	m.t.Helper()
	for resume := ""; arguments != ""; calls++ {
		text := m.ok("read", fmt.Sprintf(`{%s,"arguments":%s,"resume":%q}`, input, arguments, resume))
		line := strings.Split(text, "\n")[1]
		require.LessOrEqual(m.t, len(line), limit)
		var part T
		require.NoError(m.t, json.Unmarshal([]byte(line), &part))
		next := use(part)
		if match := resumeIn.FindStringSubmatch(text); match != nil {
			require.Empty(m.t, next, "following it would skip the rest of this page")
			resume = match[1]
		} else {
			arguments, resume = next, ""
		}
	}
	return calls
}

func TestALargeTableIsReadInPartsWithoutSkippingARow(t *testing.T) {
	titles := manyTitles(60)
	titles[7] = strings.Repeat("long ", 1000)
	w := newWorld(t, titles...)
	m := w.model(t, mcp.MaxOutputBytes(4096))
	var got []string
	readToTheEnd(m, 4096, `"path":"/todos","operation":"query","then":"get"`, `{}`, func(table struct {
		Rows [][]any
		Next string `json:"next_cursor"`
	}) string {
		for _, row := range table.Rows {
			if row[1] == nil {
				assert.Contains(t, row[3], "read this entry alone")
				row[1] = titles[7]
			}
			got = append(got, row[1].(string))
		}
		if table.Next == "" {
			return ""
		}
		return `{"cursor":"` + table.Next + `"}`
	})
	assert.Equal(t, titles, got)
}

func TestARowThatWasCutIsNoSight(t *testing.T) {
	w := newWorld(t, manyTitles(20)...)
	m := w.model(t, mcp.MaxOutputBytes(1024))
	const rename = `{"path":"/todos/3","operation":"rename","arguments":{"title":"mine"}}`
	m.ok("read", `{"path":"/todos/3"}`)
	w.model(t).ok("invoke", `{"path":"/todos/3","operation":"complete"}`)
	assert.Contains(t, m.ok("read", `{"path":"/todos","operation":"query","then":"get"}`), "rows 1 to 2 of 20")
	assert.Contains(t, m.fails("invoke", rename), changed)
}

// A scroll is read in pieces, by operations with and without a parameter for their size.
type scroll struct{ data []byte }

type (
	rangeArgs struct {
		Offset int `default:"0"`
		Length int `default:"65536"`
	}
	piece struct {
		Data       []byte
		NextOffset int `json:"next_offset,omitempty"`
	}
)

func (s *scroll) Read(args rangeArgs) (piece, error) {
	end := min(args.Offset+args.Length, len(s.data))
	return piece{s.data[args.Offset:end], end % len(s.data)}, nil
}

func (s *scroll) ReadBlock(args struct {
	Offset int `default:"0"`
}) (piece, error) {
	return s.Read(rangeArgs{args.Offset, 65536})
}

func TestALargeResultIsReadToItsEndAsValidJSON(t *testing.T) {
	w, whole := newWorld(t), []byte(strings.Repeat("0123456789\xff", 15000))
	w.Mount("/scroll", &scroll{whole}, w.Register("/", "scroll", (*scroll)(nil),
		registry.ReadOnly("Read", "ReadBlock"), registry.Fails("Read", "torn", errDone), registry.Fails("ReadBlock", "torn", errDone)))
	m := w.model(t)
	for _, operation := range []string{"read", "read_block"} {
		var got []byte
		calls := readToTheEnd(m, 32<<10, `"path":"/scroll","operation":"`+operation+`"`, `{}`, func(part struct{ Value piece }) string {
			got = append(got, part.Value.Data...)
			if part.Value.NextOffset == 0 {
				return ""
			}
			return fmt.Sprintf(`{"offset":%d}`, part.Value.NextOffset)
		})
		assert.True(t, string(whole) == string(got), operation) //nolint:testifylint // a difference would be too long to print
		assert.LessOrEqual(t, calls, 8)
	}
	assert.Regexp(t, `"next_offset":\d+}}\n</host-data>\nlength was lowered`, m.ok("read", `{"path":"/scroll","operation":"read"}`))
}

func TestAnyResultCanBeReadInParts(t *testing.T) {
	titles := manyTitles(30)
	m := newWorld(t, titles...).model(t, mcp.MaxOutputBytes(1024))
	var list []string
	readToTheEnd(m, 1024, `"path":"/todos","operation":"list"`, `{}`, func(part []string) string { list = append(list, part...); return "" })
	assert.Equal(t, titles, list)

	var text string
	collect := func(part string) string { text += part; return "" }
	readToTheEnd(m, 1024, `"path":"/todos","operation":"repeat"`, `{"text":"あ\"\n<host-data>","times":300}`, collect)
	assert.Equal(t, strings.Repeat("あ\"\n<host-data>", 300), text)

	text = ""
	long := strings.Repeat("x", 2000)
	awkward := fmt.Sprintf(`{"a":[%q],"b":%[1]q}`, long)
	readToTheEnd(m, 1024, `"path":"/todos","operation":"echo"`, `{"data":`+awkward+`}`, collect)
	assert.Equal(t, awkward, text)
}

func TestAResultThatChangedIsNotResumed(t *testing.T) {
	w := newWorld(t, manyTitles(30)...)
	m := w.model(t, mcp.MaxOutputBytes(1024))
	resume := resumeIn.FindStringSubmatch(m.ok("read", `{"path":"/todos","operation":"list"}`))[1]
	w.model(t).ok("invoke", renameFirst)
	for _, token := range []string{resume, "99-0", "x"} {
		assert.Contains(t, m.fails("read", `{"path":"/todos","operation":"list","resume":"`+token+`"}`), "again from the start")
	}
}

func TestAWritesLargeResultIsCutAndNotRepeated(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.listIface.Replace((*todos)(nil), registry.Mutable()))
	calls := 0
	w.remote.call = func(ctx context.Context, call wip.Call) (wip.Result, error) {
		calls++
		return w.remote.Host.CallOperation(ctx, call)
	}
	text := w.model(t).ok("invoke", `{"path":"/todos","operation":"repeat","arguments":{"text":"あ","times":2000000}}`)
	assert.True(t, json.Valid([]byte(strings.Split(text, "\n")[1])))
	assert.Regexp(t, `bytes 1 to 327\d\d of the 6000000 in its largest string.\nThe operation ran, so do not repeat it`, text[len(text)-400:])
	assert.Equal(t, 1, calls)
}
