package main

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
)

const defaultEndpoint = "http://127.0.0.1:8080/wip"

// globals holds the flags of every command. They are set once RunE is called.
type globals struct {
	getenv  func(string) string
	started bool // cobra accepted the command line

	endpointFlag string
	headerFlags  []string
	json         bool
	timeout      time.Duration // for one request; 0 is no limit
}

func (g *globals) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVarP(&g.endpointFlag, "endpoint", "e", "", "the Host's `URL` (default $WIP_ENDPOINT, or "+defaultEndpoint+")")
	flags.StringArrayVarP(&g.headerFlags, "header", "H", nil, "add a header to every request, as `'Name: value'`")
	flags.BoolVar(&g.json, "json", false, "print JSON alone")
	flags.DurationVar(&g.timeout, "timeout", time.Minute, "how long to wait for each answer; 0 is no limit")
}

// endpoint returns the Host's URL, with no slash at its end and no password.
func (g *globals) endpoint() (string, error) {
	return strings.TrimRight(cmp.Or(g.endpointFlag, g.getenv("WIP_ENDPOINT"), defaultEndpoint), "/"), nil
}

// header returns the headers of every request, credentials included.
func (g *globals) header() (http.Header, error) {
	header := http.Header{}
	if token := strings.TrimSpace(g.getenv("WIP_TOKEN")); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	for _, line := range g.headerFlags {
		name, value, ok := strings.Cut(line, ":")
		if !ok {
			return nil, usagef("-H takes 'Name: value'")
		}
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return header, nil
}

// host returns the Host at the endpoint, which keeps no state.
func (g *globals) host() (wip.Host, error) {
	endpoint, err := g.endpoint()
	if err != nil {
		return nil, err
	}
	header, err := g.header()
	if err != nil {
		return nil, err
	}
	opts := []client.HTTPOption{client.HTTPClient(&http.Client{Timeout: g.timeout})}
	for name, values := range header {
		for _, value := range values {
			opts = append(opts, client.Header(name, value))
		}
	}
	host, err := client.HTTP(endpoint, opts...)
	if err != nil {
		return nil, usagef("%w", err)
	}
	return host, nil
}

// client returns a new Client of the Host at the endpoint.
func (g *globals) client() (*client.Client, error) {
	host, err := g.host()
	if err != nil {
		return nil, err
	}
	return client.New(host), nil
}
