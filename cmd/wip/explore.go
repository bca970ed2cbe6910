package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/internal/wire"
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
		Example: "  wip explore -e https://example.com/wip",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("explore takes no arguments; give the endpoint with -e")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return explore(cmd, g, addr) },
	}
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:0", "the loopback `HOST:PORT` to listen on; port 0 picks a free one")
	return cmd
}

func explore(cmd *cobra.Command, g *globals, addr string) error {
	if host, _, err := net.SplitHostPort(addr); err != nil || !wire.Loopback(wire.Hostname(host)) {
		return usagef("--addr must be a loopback HOST:PORT such as 127.0.0.1:8090, because whoever reaches it acts with your headers")
	}
	to, err := newRelay(g)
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
		err = json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]string{"url": page, "endpoint": to.endpoint})
	} else {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Open %s\nto explore %s. Ctrl+C stops.\n", page, to.endpoint)
	}
	if err != nil {
		return err
	}

	server := &http.Server{Handler: to.handler(), ReadHeaderTimeout: 10 * time.Second}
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

// A relay passes the page's requests on to one endpoint, and no others.
type relay struct {
	endpoint string
	header   http.Header
	client   *http.Client
}

func newRelay(g *globals) (*relay, error) {
	to, err := g.destination()
	if err != nil {
		return nil, err
	}
	to.Client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &relay{to.URL, to.Header, to.Client}, nil
}

func (to *relay) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", http.RedirectHandler("/explorer", http.StatusFound))
	mux.Handle("/explorer", explorer.Handler())
	mux.Handle("/explorer/", explorer.Handler())
	for _, route := range wire.Routes {
		mux.HandleFunc(wire.Suffix(route), func(w http.ResponseWriter, r *http.Request) { to.forward(w, r, wire.Suffix(route)) })
	}
	sameOrigin := http.NewCrossOriginProtection().Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Stricter than a Host, which lets other names in if there is no Origin:
		// nothing but DNS rebinding brings one here.
		if !wire.Loopback(wire.Hostname(r.Host)) {
			http.Error(w, "wip explore answers only under a loopback name, such as 127.0.0.1", http.StatusForbidden)
			return
		}
		sameOrigin.ServeHTTP(w, r)
	})
}

func (to *relay) forward(w http.ResponseWriter, r *http.Request, suffix string) {
	header := w.Header()
	if status, reason := wire.Screen(r); status != 0 {
		header.Set("Allow", http.MethodPost)
		http.Error(w, reason, status)
		return
	}
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	// The page shows which Host it is at, and writes its curl lines for that one.
	header.Set("Wip-Relay-Endpoint", to.endpoint)
	header.Set("Wip-Relay-Headers", strings.Join(slices.Sorted(maps.Keys(to.header)), ", "))

	response, err := to.send(r, suffix)
	if err != nil {
		http.Error(w, "wip explore got no answer: "+err.Error(), http.StatusBadGateway)
		return
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 3 {
		http.Error(w, fmt.Sprintf("the endpoint redirects to %q, and wip explore follows no redirect", response.Header.Get("Location")), http.StatusBadGateway)
		return
	}
	// No other header comes back, and no other type: the endpoint gets no cookie or page on this origin.
	header.Set("Content-Type", "text/plain; charset=utf-8")
	if wire.IsJSON(response.Header.Get("Content-Type")) {
		header.Set("Content-Type", wire.ContentType)
	}
	w.WriteHeader(response.StatusCode)
	_, _ = io.Copy(w, response.Body) // half an answer is not JSON, so the page takes it for none
}

// send passes on the body and a token entered in the page, and nothing else of r.
// The body cannot be read twice, so net/http never sends it again.
func (to *relay) send(r *http.Request, suffix string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(r.Context(), http.MethodPost, to.endpoint+suffix, r.Body)
	if err != nil {
		return nil, err
	}
	request.ContentLength = r.ContentLength
	request.Host = to.header.Get("Host")
	maps.Copy(request.Header, to.header)
	request.Header.Set("Content-Type", wire.ContentType)
	request.Header.Set("Accept", "application/json")
	if token := r.Header.Get("Authorization"); token != "" {
		request.Header.Set("Authorization", token)
	}
	return to.client.Do(request)
}
