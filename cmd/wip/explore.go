package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/wiphost/explorer"
)

func newExploreCommand(g *globals) *cobra.Command {
	var addr string
	cmd := &cobra.Command{
		Use:   "explore",
		Short: "Browse the Host in a web page",
		Long: `Explore serves the web explorer on this machine until it is interrupted, and
relays the page's requests to the endpoint with this command's headers. The Host
needs no explorer of its own and no CORS, and the browser never gets the headers.`,
		Example:           "  wip explore -e https://example.com/wip",
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return explore(cmd, g, addr) },
	}
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:0", "the loopback `HOST:PORT` to listen on; port 0 picks a free one")
	return cmd
}

func explore(cmd *cobra.Command, g *globals, addr string) error {
	if host, _, err := net.SplitHostPort(addr); err != nil || !isLoopback(host) {
		return usagef("--addr must be a loopback HOST:PORT such as 127.0.0.1:8090, because whoever reaches it acts with your headers")
	}
	to, err := g.destination()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	defer listener.Close()

	page := "http://" + listener.Addr().String() + "/explorer"
	if g.json {
		err = json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]string{"url": page, "endpoint": to.URL})
	} else {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Open %s\nto explore %s. Ctrl+C stops.\n", page, to.URL)
	}
	if err != nil {
		return err
	}

	server := &http.Server{Handler: explorer.Relay(to.URL, to.Header, to.Client), ReadHeaderTimeout: 10 * time.Second}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	select {
	case err := <-ended:
		return err
	case <-cmd.Context().Done():
	}
	// A call that was cut off would leave its outcome unknown, so those under way get a moment.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(cmd.Context()), 3*time.Second)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		return server.Close()
	}
	return nil
}
