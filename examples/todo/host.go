package main

import (
	"context"
	"database/sql"
	"log/slog"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
)

//go:generate go run github.com/wipgo/wipgo/cmd/wip gen

// newHost publishes the todos in db, says who may do what, and logs each request.
func newHost(db *database, requests *slog.Logger) *wiphost.Host {
	host := wiphost.New(
		wiphost.Caller(roleOf),
		wiphost.Secret(db.secret),   // stored with the todos, so all replicas give the same refs and validators
		wiphost.Declare(WIPOptions), // the comments and constants of api.go
	)

	lister := host.Register("/todos", "todo.list", (*List)(nil), registry.ReadOnly("Get", "Query"))
	reader := host.Register("/todos", "todo.read", (*Reader)(nil), registry.ReadOnly("Get"))
	writer := host.Register("/todos", "todo.write", (*Writer)(nil),
		registry.FailsWith[OpenDependencies]("Complete", "has_open_dependencies"),
		registry.Fails("DependOn", "no_such_todo", errNoSuchTodo),
		registry.Fails("DependOn", "cycle", errCycle),
	)

	host.Mount("/todos", &list{dialect: db.dialect, cursors: newCursors(db.secret)}, lister,
		tree.Description("Things to do. Listed are current, which is the oldest open todo, and the 100 oldest open ones; query finds the rest."),
		tree.For[*todo](reader, writer),
		// Each request is one transaction on a snapshot. Two that change one todo
		// conflict, and the later one starts again, with its validator checked anew.
		// Only DependOn relies on other todos staying as they are, and it locks them.
		tree.SQL(db.DB, tree.OwnLocking(sql.LevelRepeatableRead, db.beginWriting), tree.Conflicts(waitedTooLong)),
	)

	host.Use(
		middleware.Log(requests),
		middleware.Validate(),
		middleware.RequireValidator(writer),
		middleware.HideObjects(func(ctx context.Context, t *todo) bool { return t.Private && isViewer(ctx) }),
		middleware.HideInterface(isViewer, writer),
		middleware.HideOperations(isViewer, lister, "clear_done"),
		middleware.ReadOnly(isViewer),
	)
	return host
}
