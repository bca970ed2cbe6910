package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/examples/internal/pgtest"
	"github.com/wipgo/wipgo/wip"
)

const (
	todos       wip.Path = "/todos"
	currentPath wip.Path = "/todos/current"
	success     wip.Code = ""
)

var testTokens = tokens{editor: "editor-token", viewer: "viewer-token"}

var unlogged = slog.New(slog.DiscardHandler)

type args map[string]any

// backends make an empty database, and return what -db takes.
var backends = []struct {
	name  string
	empty func(testing.TB) string
}{{"sqlite", emptySQLite}, {"postgres", pgtest.Empty}}

func eachDatabase(t *testing.T, test func(t *testing.T, source string)) {
	for _, b := range backends {
		t.Run(b.name, func(t *testing.T) { test(t, b.empty(t)) })
	}
}

func emptySQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "todo.db") }

func isPostgres(source string) bool { return strings.HasPrefix(source, "postgres") }

// direct opens a database behind the service's back.
func direct(t testing.TB, source string) *sql.DB {
	driver := "pgx"
	if !isPostgres(source) {
		driver, source = "sqlite", sqliteURI(source, "")
	}
	db, err := sql.Open(driver, source)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func execute(t testing.TB, db *sql.DB, query string) {
	_, err := db.Exec(query)
	require.NoError(t, err)
}

func count(t testing.TB, db *sql.DB, from string) (n int) {
	require.NoError(t, db.QueryRow("SELECT count(*) FROM "+from).Scan(&n))
	return n
}

// A replica is the service on a socket, with a pool of its own.
type replica struct {
	db             *database
	url            string
	editor, viewer *caller
}

func start(t testing.TB, source string) *replica {
	db, err := openDatabase(t.Context(), source)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	e, err := newEcho(db, testTokens, unlogged)
	require.NoError(t, err)
	server := httptest.NewServer(e)
	t.Cleanup(server.Close)
	return &replica{db, server.URL, dial(t, server.URL+"/wip", editor), dial(t, server.URL+"/wip", viewer)}
}

// A caller caches no Object, so each test decides which validator is sent.
type caller struct {
	wip.Host
	t             testing.TB
	listValidator wip.Optional // of the Interface
}

func dial(t testing.TB, endpoint string, r role) *caller {
	host, err := client.HTTP(endpoint, client.Header("Authorization", "Bearer "+testTokens[r]))
	require.NoError(t, err)
	return newCaller(t, host)
}

func newCaller(t testing.TB, host wip.Host) *caller {
	list, err := host.FetchInterface(context.Background(), interfaceOf("add"))
	require.NoError(t, err)
	return &caller{host, t, list.Validator}
}

func interfaceOf(operation string) wip.Reference {
	switch operation {
	case "add", "query", "clear_done":
		return wip.Reference{Scope: todos, Name: "todo.list"}
	case "get":
		return wip.Reference{Scope: todos, Name: "todo.read"}
	}
	return wip.Reference{Scope: todos, Name: "todo.write"}
}

// send may be used from any goroutine.
func (c *caller) send(path wip.Path, validator wip.Optional, operation string, a args) (wip.Result, error) {
	call := wip.Call{Path: path, Validator: validator, Interface: interfaceOf(operation), Operation: operation, Arguments: []byte("{}")}
	if path == todos && operation == "get" {
		call.Interface = interfaceOf("query")
	}
	if call.Interface.Name == "todo.list" {
		call.InterfaceValidator = c.listValidator
	}
	if a != nil {
		var err error
		if call.Arguments, err = json.Marshal(a); err != nil {
			return wip.Result{}, err
		}
	}
	return c.CallOperation(context.Background(), call)
}

// try calls with the Object's present validator.
func (c *caller) try(path wip.Path, operation string, a args) (wip.Result, error) {
	seen, err := c.Observe(context.Background(), path, 0)
	if err != nil {
		return wip.Result{}, err
	}
	return c.send(path, seen.Object.Validator, operation, a)
}

// do returns the JSON result of a call that must succeed.
func (c *caller) do(path wip.Path, operation string, a args) string {
	c.t.Helper()
	result, err := c.try(path, operation, a)
	require.NoError(c.t, err)
	return string(result.Value)
}

func (c *caller) object(path wip.Path) wip.Object {
	c.t.Helper()
	seen, err := c.Observe(context.Background(), path, 0)
	require.NoError(c.t, err)
	return seen.Object
}

func (c *caller) listing() (paths []wip.Path) {
	seen, err := c.Observe(context.Background(), todos, 1)
	require.NoError(c.t, err)
	for _, child := range seen.Children {
		paths = append(paths, todos.Child(child.Object.Name))
	}
	return paths
}

func (c *caller) addWith(a args) wip.Path   { return decode[Added](c.t, c.do(todos, "add", a)).Entry }
func (c *caller) add(title string) wip.Path { return c.addWith(args{"title": title}) }
func (c *caller) get(path wip.Path) Details { return decode[Details](c.t, c.do(path, "get", nil)) }
func (c *caller) query(a args) Page         { return decode[Page](c.t, c.do(todos, "query", a)) }

func (c *caller) addPrivate(title string) wip.Path {
	return c.addWith(args{"title": title, "private": true})
}

func (c *caller) dependOn(from, to wip.Path) string {
	return caseOf(c.t, c.do(from, "depend_on", args{"todo": to}))
}

func decode[T any](t testing.TB, text string) (value T) {
	require.NoError(t, json.Unmarshal([]byte(text), &value))
	return value
}

func caseOf(t testing.TB, union string) string {
	return decode[struct {
		Case string `json:"$case"`
	}](t, union).Case
}

// codeOf takes what an interaction returned.
func codeOf(_ any, err error) wip.Code {
	if failure, ok := errors.AsType[*wip.Failure](err); ok {
		return failure.Code
	} else if err != nil {
		return wip.Code("no answer: " + err.Error())
	}
	return success
}

// together starts n calls of fn at once, and returns their results in order.
func together[T any](n int, fn func(i int) T) []T {
	results, gate := make([]T, n), make(chan struct{})
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() {
			<-gate
			results[i] = fn(i)
		})
	}
	close(gate)
	group.Wait()
	return results
}
