package wiphost_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type Thermostat struct{ Degrees int }

func (t *Thermostat) Raise(args struct{ By int }) int {
	t.Degrees += args.By
	return t.Degrees
}

// printCall posts a call to the handler, and prints its result or its failure.
func printCall(handler http.Handler, path, name, operation, arguments string) {
	request := httptest.NewRequest(http.MethodPost, "/wip/v1/call_operation", strings.NewReader(fmt.Sprintf(
		`{"target":{"path":%q},"interface":{"reference":{"scope":%[1]q,"name":%q}},"operation":%q,"arguments":%s}`,
		path, name, operation, arguments)))
	request.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	var answer map[string]any
	if err := json.Unmarshal(response.Body.Bytes(), &answer); err != nil {
		log.Fatal(err)
	}
	delete(answer, "validator")
	fmt.Println(response.Code, answer)
}

func ExampleHost_Attach() {
	host := wiphost.New()
	host.Mount("/hall", &Thermostat{Degrees: 18}, host.Register("/hall", "heating", (*Thermostat)(nil)))

	e := echo.New()
	if err := host.Attach(e.Group("/wip")); err != nil {
		log.Fatal(err)
	}
	printCall(e, "/hall", "heating", "raise", `{"by":2}`)
	// Output: 200 map[result:20]
}

func ExampleHost_Expose() {
	host := wiphost.New()
	host.Expose("/hall", &Thermostat{Degrees: 18})

	handler, err := host.Handler()
	if err != nil {
		log.Fatal(err)
	}
	printCall(handler, "/hall", "thermostat", "raise", `{"by":2}`)
	printCall(handler, "/hall", "thermostat", "get", `{}`)
	// Output:
	// 200 map[result:20]
	// 200 map[result:map[degrees:20]]
}

func ExampleHost_Update() {
	ctx, host, hall := context.Background(), wiphost.New(), &Thermostat{Degrees: 18}
	host.Expose("/hall", hall)
	handler, err := host.Handler()
	if err != nil {
		log.Fatal(err)
	}

	err = host.Update(ctx, func(context.Context) error {
		hall.Degrees = 15
		return nil
	})

	if err != nil {
		log.Fatal(err)
	}
	printCall(handler, "/hall", "thermostat", "get", `{}`)
	// Output: 200 map[result:map[degrees:15]]
}

var ErrEmpty = errors.New("nothing to send")

type Outbox struct{}

func (Outbox) Oldest() (string, error) { return "", sql.ErrNoRows }
func (Outbox) Send() error             { return ErrEmpty }

func ExampleMapErrors() {
	host := wiphost.New(wiphost.MapErrors(func(err error) error {
		if errors.Is(err, sql.ErrNoRows) {
			return wip.NotFound("no such row")
		}
		return nil
	}))
	outbox := host.Register("/outbox", "outbox", Outbox{}, registry.Fails("Send", "empty", ErrEmpty))

	host.Mount("/outbox", Outbox{}, outbox)
	handler, err := host.Handler()
	if err != nil {
		log.Fatal(err)
	}
	printCall(handler, "/outbox", "outbox", "oldest", `{}`)
	printCall(handler, "/outbox", "outbox", "send", `{}`)
	// Output:
	// 404 map[error:map[code:not_found message:no such row]]
	// 200 map[result:map[$case:empty]]
}
