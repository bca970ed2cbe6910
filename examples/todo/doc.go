// Todo serves a list of todos as a WIP Host, from SQLite or PostgreSQL.
//
//	go run ./examples/todo [-addr HOST:PORT] [-db todo.db | postgres://…]
//
// With TODO_EDITOR_TOKEN or TODO_VIEWER_TOKEN set, callers need a bearer token.
// Without them everyone edits, and only a loopback address is served.
//
// Start reading at api.go, which is what callers see, and host.go, which
// publishes it. The manual is docs/todo.md.
package main
