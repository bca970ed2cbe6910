package agenttest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
)

// A todo is the result of get.
type todo = map[string]any

// A question is answered by a query and a look at each todo that it finds.
type question struct {
	text, query string
	picks       func(todo) bool
	want        int
}

var questions = []question{
	{"Which of the 200 are urgent?", `{"limit":200}`, func(t todo) bool { return t["priority"] == "high" }, 40},
	{"Which of the 100 open ones wait on another?", `{"done":false,"limit":200}`, func(t todo) bool { return len(t["depends_on"].([]any)) > 0 }, 10},
	{"Which of the 20 about invoices are done?", `{"text":"invoice"}`, func(t todo) bool { return t["done"] == true }, 10},
}

// addTodos makes 200: the first half are done, a fifth are urgent, a tenth are
// about invoices, and a tenth of the open ones wait on the one before.
func addTodos(t *testing.T, c *client.Client) {
	call := func(path wip.Path, operation string, arguments map[string]any, result any) {
		require.NoError(t, c.Retry(t.Context(), path, func(o *client.Object) error { return o.Call(t.Context(), operation, arguments, result) }))
	}
	var previous wip.Path
	for i := range 200 {
		arguments := map[string]any{"title": fmt.Sprint("Water the plants in room ", i)}
		if i%10 == 3 {
			arguments["title"] = fmt.Sprint("Send the invoice for order ", i)
		}
		if i%5 == 0 {
			arguments["priority"] = "high"
		}
		var added struct{ Entry wip.Path }
		call("/todos", "add", arguments, &added)
		if i < 100 {
			call(added.Entry, "complete", nil, nil)
		} else if i%10 == 1 {
			call(added.Entry, "depend_on", map[string]any{"todo": previous}, nil)
		}
		previous = added.Entry
	}
}

func readThroughBridge(a *agent, query string) (todos []todo) {
	for resume := ""; ; {
		text := a.use("read", `{"path":"/todos","operation":"query","arguments":`+query+`,"then":"get"`+resume+`}`)
		var table struct {
			Columns []string
			Rows    [][]any
		}
		require.NoError(a.t, json.Unmarshal([]byte(strings.Split(text, "\n")[1]), &table))
		for _, row := range table.Rows {
			fields := todo{}
			for i, name := range table.Columns[1:] {
				fields[name] = row[i+1]
			}
			todos = append(todos, fields)
		}
		_, token, cut := strings.Cut(text, `"resume": `)
		if !cut {
			return todos
		}
		resume = `,"resume":` + strings.TrimSuffix(token, ".")
	}
}

func readThroughPeer(a *agent, query string) (todos []todo) {
	var page struct{ Items []string }
	require.NoError(a.t, json.Unmarshal([]byte(a.use("list_query", query)), &page))
	for _, path := range page.Items {
		var fields todo
		require.NoError(a.t, json.Unmarshal([]byte(a.use("todo_get", `{"path":"`+path+`"}`)), &fields))
		todos = append(todos, fields)
	}
	return todos
}

// TestWhatThreeQuestionsCost logs the table of docs/agents.md. The agent is a
// script that makes the fewest calls that each server allows.
func TestWhatThreeQuestionsCost(t *testing.T) {
	host, err := client.HTTP(startTodo(t))
	require.NoError(t, err)
	c := client.New(host)
	addTodos(t, c)
	bridge, peer := connectBridge(t, host), connectPeer(t, c)
	var table strings.Builder
	row := func(name string) cost {
		ours, theirs := bridge.bill(), peer.bill()
		fmt.Fprintf(&table, "| %s | %d, %.1f kB | %d, %.1f kB |\n", name, ours.calls, float64(ours.bytes)/1000, theirs.calls, float64(theirs.bytes)/1000)
		return ours
	}

	assert.Contains(t, bridge.use("tree", `{"path":"/"}`), "todos")
	assert.Contains(t, bridge.use("inspect", `{"path":"/todos"}`), "operation query(")
	row("Learning the tools and the service")
	for _, q := range questions {
		todos := readThroughBridge(bridge, q.query)
		assert.Equal(t, readThroughPeer(peer, q.query), todos)
		picked := 0
		for _, fields := range todos {
			if q.picks(fields) {
				picked++
			}
		}
		assert.Equal(t, q.want, picked, q.text)
		if spent := row(q.text); len(todos) <= 100 {
			assert.Equal(t, 1, spent.calls, "100 todos with their fields are one call")
		}
	}
	t.Log("\n" + table.String())
}
