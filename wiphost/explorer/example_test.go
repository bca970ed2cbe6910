package explorer_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/explorer"
)

func ExampleAttach() {
	host, e := wiphost.New(), echo.New()
	authenticate := middleware.KeyAuth(func(string, echo.Context) (bool, error) { return false, nil })

	if err := host.Attach(e.Group("/wip", authenticate)); err != nil {
		log.Fatal(err)
	}
	explorer.Attach(e.Group("/wip"))

	w := httptest.NewRecorder()
	e.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/wip/explorer", nil))
	fmt.Println(w.Code, w.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}

func ExampleHandler() {
	handler, err := wiphost.New().Handler()
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/wip/", handler)
	mux.Handle("/wip/explorer/", explorer.Handler())

	w := httptest.NewRecorder()
	mux.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/wip/explorer/", nil))
	fmt.Println(w.Code, w.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}

func ExampleRelay() {
	header := http.Header{"Authorization": {"Bearer secret"}}
	local := httptest.NewServer(explorer.Relay("https://example.com/wip", header, nil))
	defer local.Close()

	response, err := http.Get(local.URL + "/explorer")
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	fmt.Println(response.Status)
	// Output: 200 OK
}
