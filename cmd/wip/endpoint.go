package main

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

const defaultEndpoint = "http://127.0.0.1:8080/wip"

// unwrap takes off what files and cmd.exe leave around a setting.
func unwrap(setting string) string { return strings.Trim(setting, " \t\r\n\ufeff\"'") }

// endpoint returns the Host's URL, with no slash at its end and no password.
func (g *globals) endpoint() (string, error) {
	u, err := g.endpointURL()
	if err != nil {
		return "", err
	}
	u.User = nil
	endpoint := strings.TrimRight(u.String(), "/")
	for _, route := range []wip.Route{wip.RouteObserve, wip.RouteFetchInterface, wip.RouteCallOperation} {
		endpoint = strings.TrimSuffix(endpoint, "/v1/"+string(route))
	}
	return endpoint, nil
}

// endpointURL never repeats what was typed, which may hold a password.
func (g *globals) endpointURL() (*url.URL, error) {
	if g.changed("endpoint") && unwrap(g.endpointFlag) == "" { // an unset variable must not send a call to another Host
		return nil, usagef("--endpoint is empty")
	}
	typed := cmp.Or(unwrap(g.endpointFlag), unwrap(g.getenv("WIP_ENDPOINT")), defaultEndpoint)
	bare := !strings.Contains(typed, "://")
	if bare {
		typed = "https://" + typed
	}
	u, err := url.Parse(typed)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.HasSuffix(u.Host, ":") {
		return nil, usagef("the endpoint must be an http or https URL, such as %s", defaultEndpoint)
	}
	if u.RawQuery != "" || u.ForceQuery || u.Fragment != "" {
		return nil, usagef("the endpoint cannot have a query or a fragment; a token goes in WIP_TOKEN or -H")
	}
	if u.Hostname() == "" {
		u.Host = "127.0.0.1" + u.Host
	}
	// A guess must not send credentials over the network in the clear.
	addr, _ := netip.ParseAddr(u.Hostname())
	if bare && (isLoopback(u.Hostname()) || addr.IsUnspecified()) {
		u.Scheme = "http"
	}
	return u, nil
}

func isLoopback(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || addr.IsLoopback()
}
