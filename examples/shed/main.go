// Shed lends tools, which it keeps in SQLite. It is the program of the tutorial,
// docs/getting-started.md.
package main

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"log"

	"github.com/labstack/echo/v4"
	_ "modernc.org/sqlite"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// AUTOINCREMENT keeps SQLite from reusing an ID, which is a tool's identity.
const schema = `CREATE TABLE IF NOT EXISTS tool (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL,
	private BOOLEAN NOT NULL,
	borrower TEXT,
	version INTEGER NOT NULL DEFAULT 0)`

// Shed is the Object /tools.
type Shed struct{}

// WIPVersion is constant, so that concurrent adds do not refuse each other.
func (Shed) WIPVersion(context.Context) (string, error) { return "", nil }

// AddArgs describes a new tool.
type AddArgs struct {
	Name    string `validate:"required"`
	Private bool   `default:"false" doc:"Only keepers see a private tool."`
}

// Add stores a tool, and returns its path.
func (Shed) Add(ctx context.Context, args AddArgs) (wip.Path, error) {
	var id int
	err := tree.Tx(ctx).QueryRowContext(ctx,
		`INSERT INTO tool (name, private) VALUES (?, ?) RETURNING id`, args.Name, args.Private).Scan(&id)
	return tree.Path(ctx).Child(fmt.Sprint(id)), err
}

// A Tool is the Object /tools/ID.
type Tool struct {
	Name        string
	Private     bool
	Borrower    *string
	id, version int
}

var errLent = errors.New("the tool is lent")

// Get returns the tool's exported fields.
func (t *Tool) Get() *Tool { return t }

// Borrow lends the tool to the caller.
func (t *Tool) Borrow(ctx context.Context) error {
	member, known := tree.Caller[*Member](ctx)
	if !known {
		return wip.PermissionDenied("only members may borrow")
	}
	if t.Borrower != nil {
		return errLent
	}
	_, err := tree.Tx(ctx).ExecContext(ctx,
		`UPDATE tool SET borrower = ?, version = version + 1 WHERE id = ?`, member.Name, t.id)
	return err
}

func queryTools(ctx context.Context, clause string, args ...any) ([]*Tool, error) {
	rows, err := tree.Tx(ctx).QueryContext(ctx, `SELECT id, version, name, private, borrower FROM tool `+clause, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var tools []*Tool
	for rows.Next() {
		var t Tool
		if err := rows.Scan(&t.id, &t.version, &t.Name, &t.Private, &t.Borrower); err != nil {
			return nil, err
		}
		tools = append(tools, &t)
	}
	return tools, rows.Err()
}

func listTools(ctx context.Context, _ Shed) ([]*Tool, error) { return queryTools(ctx, `ORDER BY id`) }

func findTool(ctx context.Context, _ Shed, id int) (*Tool, error) {
	tools, err := queryTools(ctx, `WHERE id = ?`, id)
	if len(tools) == 0 {
		return nil, err // nil with no error is not_found
	}
	return tools[0], nil
}

func describeTool(t *Tool) (*Tool, tree.Row[int]) {
	return t, tree.Row[int]{Key: t.id, Identity: fmt.Sprint(t.id), Version: fmt.Sprint(t.version), Description: t.Name}
}

// A Member is a caller.
type Member struct {
	Name   string
	Keeper bool
}

// members stands in for real authentication, so the program listens only on loopback.
var members = map[string]*Member{
	"Bearer keeper": {Name: "keeper", Keeper: true},
	"Bearer member": {Name: "member"},
}

func newHost(db *sql.DB) *wiphost.Host {
	host := wiphost.New(wiphost.Caller(func(c echo.Context) *Member {
		return members[c.Request().Header.Get("Authorization")]
	}))

	shed := host.Register("/", "shed", Shed{})
	tool := host.Register("/", "tool", (*Tool)(nil), registry.ReadOnly("Get"), registry.Fails("Borrow", "lent", errLent))
	host.Mount("/tools", Shed{}, shed, tree.SQL(db),
		tree.Rows(listTools, findTool, describeTool), tree.For[*Tool](tool))

	others := middleware.Unless(func(m *Member) bool { return m.Keeper })
	host.Use(
		middleware.Validate(),
		middleware.Deny(others, shed, "add"),
		middleware.HideObjects(func(ctx context.Context, t *Tool) bool { return t.Private && others(ctx) }),
	)
	return host
}

func main() {
	port := flag.Int("port", 8080, "listen on this port of 127.0.0.1; 0 picks a free one")
	flag.Parse()

	db, err := sql.Open("sqlite", "shed.db")
	if err != nil {
		log.Fatal(err)
	}
	if _, err := db.Exec(schema); err != nil {
		log.Fatal(err)
	}
	e := echo.New()
	if err := newHost(db).Attach(e.Group("/wip")); err != nil {
		log.Fatal(err)
	}
	log.Fatal(e.Start(fmt.Sprint("127.0.0.1:", *port)))
}
