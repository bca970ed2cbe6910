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

	"github.com/wipgo/wipgo/examples/internal/graceful"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "the `HOST:PORT` to listen on; port 0 picks a free one")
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
	address, err := chooseAddress(addr, tokens)
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address) // first, so that a busy port leaves no database behind
	if err != nil {
		return fmt.Errorf("%w; choose another address with -addr", err)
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
		bound.IP, note = net.IPv4(127, 0, 0, 1), " and on every other interface"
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
	return fmt.Sprintf(`Serving todos at http://%[1]s/wip%[2]s
Explorer: http://%[1]s/wip/explorer
Try: curl 'http://%[1]s/wip/v1/observe'%[3]s -H 'Content-Type: application/json' -d '{"path":"/todos","depth":1}'
`, &bound, note, authorization)
}
