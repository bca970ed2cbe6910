package explorer

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/wire"
)

// A relay passes the page's requests on to one endpoint, and no others.
type relay struct {
	endpoint string
	header   http.Header
	client   http.Client
}

// Relay serves the explorer at /explorer for the Host at another endpoint, which
// then needs no explorer of its own and no CORS. It passes the page's requests on
// with header, which the browser never gets, through client or, if that is nil,
// [http.DefaultClient]. It follows no redirect.
//
// Whoever reaches the handler acts with header, so serve it on a loopback
// address alone. It refuses other host names, and calls from other origins.
func Relay(endpoint string, header http.Header, client *http.Client) http.Handler {
	to := &relay{strings.TrimRight(endpoint, "/"), header.Clone(), *cmp.Or(client, http.DefaultClient)}
	to.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", http.RedirectHandler("/explorer", http.StatusFound))
	mux.Handle("/explorer", Handler())
	mux.Handle("/explorer/", Handler())
	for _, route := range wire.Routes {
		mux.HandleFunc(wire.Suffix(route), func(w http.ResponseWriter, r *http.Request) { to.forward(w, r, wire.Suffix(route)) })
	}
	sameOrigin := http.NewCrossOriginProtection().Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Stricter than a Host, which lets other names in if there is no Origin:
		// nothing but DNS rebinding brings one here.
		if !wire.Loopback(wire.Hostname(r.Host)) {
			http.Error(w, "the relay answers only under a loopback name, such as 127.0.0.1", http.StatusForbidden)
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
		http.Error(w, "the relay got no answer: "+err.Error(), http.StatusBadGateway)
		return
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 3 {
		http.Error(w, fmt.Sprintf("the endpoint redirects to %q, and the relay follows no redirect", response.Header.Get("Location")), http.StatusBadGateway)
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
