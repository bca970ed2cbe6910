package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"

	"github.com/wipgo/wipgo/examples/internal/address"
	"github.com/wipgo/wipgo/examples/internal/graceful"
)

func main() {
	addr := flag.String("addr", address.Default, address.Usage)
	source := flag.String("db", "todo.db", "an SQLite `file`, or a postgres:// URL")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "todo: it takes only flags; name the database with -db")
		os.Exit(2)
	}
	if err := run(graceful.UntilSignal(), *addr, *source); err != nil {
		fmt.Fprintln(os.Stderr, "todo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, addr, source string) (err error) {
	tokens, err := readTokens(os.Getenv)
	if err != nil {
		return err
	}
	chosen, err := chooseAddress(addr, tokens)
	if err != nil {
		return err
	}
	listener, err := address.Listen(chosen) // first, so that a busy port leaves no database behind
	if err != nil {
		return err
	}
	defer listener.Close()

	db, err := openDatabase(ctx, source)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	e, err := newEcho(db, tokens, slog.Default())
	if err != nil {
		return err
	}
	fmt.Print(greeting(*listener.Addr().(*net.TCPAddr), tokens))
	return graceful.Serve(ctx, listener, e)
}

// greeting tells where the service is, and gives a command to try.
func greeting(bound net.TCPAddr, tokens tokens) string {
	note := ""
	if bound.IP.IsUnspecified() {
		note = " and on every other interface"
	}
	authorization := ""
	for _, r := range []role{viewer, editor} {
		if tokens[r] == "" {
			continue
		}
		token := "$" + r.variable() // the shell fills it in, so no log holds it
		if strings.ContainsAny(os.Getenv(r.variable()), "\r\n") {
			token = `$(printf %s "` + token + `" | tr -d '\r\n')`
		}
		authorization = ` -H "Authorization: Bearer ` + token + `"`
	}
	return fmt.Sprintf(`Serving todos at %[1]s%[2]s
Explorer: %[1]s/explorer
Try: curl '%[1]s/v1/observe'%[3]s -H 'Content-Type: application/json' -d '{"path":"/todos","depth":1}'
`, address.Endpoint(bound), note, authorization)
}
