package middleware_test

import (
	"context"
	"fmt"
	"log"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type Member struct {
	Name  string
	Admin bool
}

type Page struct {
	Owner string
	Draft bool
	text  string
}

type PageEdit struct{ Text string }

func (p *Page) Read() string       { return p.text }
func (p *Page) Edit(args PageEdit) { p.text = args.Text }
func (p *Page) Purge()             { p.text = "" }

type Wiki struct {
	Pages map[string]*Page `wip:"children"`
}

func newWiki() (*wiphost.Host, *registry.Interface) {
	host := wiphost.New(wiphost.Caller(func(c echo.Context) *Member {
		member, _ := c.Get("member").(*Member)
		return member
	}))
	page := host.Register("/wiki", "page", (*Page)(nil), registry.ReadOnly("Read"))
	host.Mount("/wiki", &Wiki{map[string]*Page{"home": {Owner: "a"}, "plan": {Owner: "a", Draft: true}}}, tree.For[*Page](page))
	return host, page
}

// printAccess prints how a call ends that sends the Interface's validator.
func printAccess(host *wiphost.Host, caller *Member, path wip.Path, operation, arguments string) {
	ctx, ref := context.Background(), wip.Reference{Scope: "/wiki", Name: "page"}
	view, err := host.As(caller)
	if err != nil {
		log.Fatal(err)
	}
	iface, err := view.FetchInterface(ctx, ref)
	if err == nil {
		_, err = view.CallOperation(ctx, wip.Call{
			Path: path, Interface: ref, InterfaceValidator: iface.Validator, Operation: operation, Arguments: []byte(arguments),
		})
	}
	fmt.Println(err)
}

func Example_authorization() {
	host, page := newWiki()

	others := middleware.Unless(func(m *Member) bool { return m.Admin })
	host.Use(
		middleware.HideObjects(func(ctx context.Context, p *Page) bool { return p.Draft && others(ctx) }),
		middleware.HideOperations(others, page, "purge"),
		middleware.ReadOnly(others),
	)

	printAccess(host, &Member{}, "/wiki/plan", "read", `{}`)
	printAccess(host, &Member{}, "/wiki/home", "purge", `{}`)
	printAccess(host, &Member{}, "/wiki/home", "edit", `{"text":"hello"}`)
	printAccess(host, &Member{Admin: true}, "/wiki/plan", "purge", `{}`)
	// Output:
	// not_found: no Object at "/wiki/plan"
	// operation_not_found: no operation "purge"; declared: "read", "edit"
	// permission_denied: this caller may not call "edit" here
	// <nil>
}

func ExampleAuthorize() {
	host, _ := newWiki()

	host.Use(middleware.Authorize(func(ctx context.Context, call wiphost.Call) (bool, error) {
		page, isPage := call.Object.Value.(*Page)
		member, known := tree.Caller[*Member](ctx)
		return call.ReadOnly || isPage && known && page.Owner == member.Name, nil
	}))

	printAccess(host, &Member{Name: "a"}, "/wiki/home", "purge", `{}`)
	printAccess(host, &Member{Name: "b"}, "/wiki/home", "purge", `{}`)
	// Output:
	// <nil>
	// permission_denied: this caller may not call "purge" here
}

func ExampleRequireValidator() {
	host, page := newWiki()

	host.Use(middleware.RequireValidator(page, "edit", "purge"))

	printAccess(host, nil, "/wiki/home", "purge", `{}`)
	// Output: validator_required: "purge" needs the Object's validator; observe it, and send that as target.validator
}
