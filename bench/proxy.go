package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

// proxySection times the small call from wipgo's client, with every hop over loopback.
func proxySection() error {
	var servers []*httptest.Server
	defer func() {
		for _, server := range servers {
			server.Close()
		}
	}()
	serve := func(handler http.Handler) (serverURL string) {
		server := httptest.NewServer(handler)
		servers = append(servers, server)
		return server.URL
	}

	w := smallCall()
	// Each contestant gets an upstream of its own, or its writes would outdate the
	// others' validators. Front returns the URL of what stands before that upstream.
	through := func(name string, path wip.Path, front func(upstreamURL string) string) contestant {
		return w.contestant(name, func(input Draft) task {
			requests := &counter{what: "upstream requests"}
			upstreamURL := serve(countingRequests(requests, echoWith(w.host())))
			t := callingRemote(w, front(upstreamURL), path, input)
			t.counter = requests
			return t
		})
	}
	const proxiedPath = gatewayMount + servicePath
	// A policy that hides Interfaces needs the Object, to see which it lists.
	nobody := func(context.Context) bool { return false }
	hiding := middleware.HideInterface(nobody, middleware.Proxied(proxiedPath, "records"))
	return compare("proxied small call", wallClock,
		through("direct", servicePath, func(upstreamURL string) string { return upstreamURL }),
		through("the proxy", proxiedPath, func(upstreamURL string) string { return serve(gateway(upstreamURL)) }),
		through("the proxy, with HideInterface", proxiedPath, func(upstreamURL string) string {
			return serve(gateway(upstreamURL, hiding))
		}),
		// This one reads nothing of a call, and so shows what a second hop alone costs.
		through("httputil.ReverseProxy", servicePath, func(upstreamURL string) string {
			return serve(httputil.NewSingleHostReverseProxy(must(url.Parse(upstreamURL))))
		}),
	)
}

const gatewayMount = "/up"

func gateway(upstreamURL string, rules ...wiphost.Middleware) http.Handler {
	host := wiphost.New()
	host.Mount(gatewayMount, proxy.New(upstreamURL+endpoint))
	host.Use(rules...)
	return echoWith(host)
}

func countingRequests(requests *counter, next http.Handler) http.Handler {
	return http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		next.ServeHTTP(response, request)
	})
}
