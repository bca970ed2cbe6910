package wiptest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/wipgo/wipgo/client/conformance"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// maxObjects is more than a test's data should hold, and ends an endless tree.
const maxObjects = 10000

func options(calls bool, unlisted []wip.Path) conformance.Options {
	return conformance.Options{Paths: append([]wip.Path{wip.Root}, unlisted...), MaxObjects: maxObjects, Calls: calls}
}

// Check crawls the Host as caller, sends it calls that it must all refuse, and
// fails the test with every breach of the protocol. Unlisted names Objects that
// are not indexable, which a crawl cannot find.
func Check(t testing.TB, host *wiphost.Host, caller any, unlisted ...wip.Path) {
	t.Helper()
	report, err := conformance.CheckHost(t.Context(), as(t, host, caller), options(true, unlisted))
	judge(t, report, err)
}

// CheckHandler is [Check] over HTTP, through the service's own router and
// middleware, and checks the HTTP binding too. The Host is served at prefix, such
// as "/wip". Header, which may be nil, goes with every request.
func CheckHandler(t testing.TB, handler http.Handler, prefix string, header http.Header, unlisted ...wip.Path) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	endpoint := conformance.Endpoint{URL: server.URL + "/" + strings.Trim(prefix, "/"), Header: header, Client: server.Client()}
	report, err := conformance.Check(t.Context(), endpoint, options(true, unlisted))
	judge(t, report, err)
}

func judge(t testing.TB, report conformance.Report, err error) {
	t.Helper()
	for _, breach := range report.Breaches {
		t.Errorf("breach: %v", breach)
	}
	for _, unchecked := range report.Unchecked {
		t.Logf("not checked: %v", unchecked)
	}
	if err != nil {
		t.Fatalf("the check could not be finished: %v", err)
	}
}
