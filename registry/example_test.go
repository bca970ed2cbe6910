package registry_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// show calls an operation of the Interface "/"::name on the Object /name.
func show(host *wiphost.Host, name, operation, arguments string) {
	local, err := host.As(nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := local.CallOperation(context.Background(), wip.Call{
		Path: wip.Root.Child(name), Interface: wip.Reference{Scope: wip.Root, Name: name},
		Operation: operation, Arguments: []byte(arguments),
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Value)
}

var ErrFrozen = errors.New("the account is frozen")

type Overdraft struct{ Short int }

func (o *Overdraft) Error() string { return fmt.Sprint("short by ", o.Short) }

type Account struct{ balance int }

func (a *Account) Balance() int { return a.balance }

func (a *Account) Withdraw(amount int) (int, error) {
	if amount > a.balance {
		return 0, &Overdraft{Short: amount - a.balance}
	}
	a.balance -= amount
	return a.balance, nil
}

func Example() {
	host := wiphost.New()
	account := host.Register("/", "account", (*Account)(nil),
		registry.ReadOnly("Balance"),
		registry.Params("Withdraw", "amount"),
		registry.Fails("Withdraw", "frozen", ErrFrozen),
		registry.FailsWith[*Overdraft]("Withdraw", "overdraft"),
	)
	host.Mount("/account", &Account{balance: 10}, account)

	show(host, "account", "withdraw", `{"amount": 7}`)
	show(host, "account", "withdraw", `{"amount": 7}`)
	// Output:
	// {"$case":"ok","value":3}
	// {"$case":"overdraft","value":{"short":4}}
}

type Ink string

type Shape interface{ Area() int }

type Square struct{ Side int }

type Dot struct{}

func (s Square) Area() int { return s.Side * s.Side }
func (Dot) Area() int      { return 0 }

type Canvas struct{}

func (*Canvas) Draw(args struct {
	Shape Shape
	Ink   Ink `default:"black"`
}) string {
	return fmt.Sprintf("%d of %s", args.Shape.Area(), args.Ink)
}

func ExampleUnion() {
	host := wiphost.New(wiphost.Declare(
		registry.Enum[Ink]("black", "red"),
		registry.Union[Shape](Square{}, Dot{}),
	))
	host.Mount("/canvas", &Canvas{}, host.Register("/", "canvas", &Canvas{}))

	show(host, "canvas", "draw", `{"shape": {"$case": "square", "value": {"side": 3}}}`)
	show(host, "canvas", "draw", `{"shape": {"$case": "dot"}, "ink": "rad"}`)
	// Output:
	// "9 of black"
	// invalid_arguments: ink: unknown case "rad"; declared: "red", "black"
}

type Clock struct{}

func (*Clock) Epoch(args struct{ Zone time.Location }) time.Time {
	return time.Unix(0, 0).In(&args.Zone)
}

func ExampleConvert() {
	zones := registry.Convert(
		func(_ context.Context, zone *time.Location) (string, error) { return zone.String(), nil },
		func(_ context.Context, name string) (*time.Location, error) {
			zone, err := time.LoadLocation(name)
			if err != nil {
				return nil, wip.InvalidArguments("want a time zone, such as Europe/Paris")
			}
			return zone, nil
		},
	)
	host := wiphost.New()
	host.Mount("/clock", &Clock{}, host.Register("/", "clock", &Clock{}, zones))

	show(host, "clock", "epoch", `{"zone": "UTC"}`)
	show(host, "clock", "epoch", `{"zone": "Atlantis"}`)
	// Output:
	// "1970-01-01T00:00:00Z"
	// invalid_arguments: zone: want a time zone, such as Europe/Paris
}

// driverError stands for a database driver's error, such as pgconn.PgError.
type driverError string

func (e driverError) Error() string    { return "SQLSTATE " + string(e) }
func (e driverError) SQLState() string { return string(e) }

type Users struct{}

func (*Users) Add(args struct{ Name string }) error {
	return fmt.Errorf("adding %s: %w", args.Name, driverError("23505"))
}

func ExampleWritesFailIf() {
	host := wiphost.New(wiphost.Declare(
		registry.WritesFailIf("conflict", func(err error) bool {
			var state interface{ SQLState() string }
			return errors.As(err, &state) && state.SQLState() == "23505" // a unique violation
		}),
	))
	host.Mount("/users", &Users{}, host.Register("/", "users", &Users{}))

	show(host, "users", "add", `{"name": "al"}`)
	// Output:
	// {"$case":"conflict"}
}
