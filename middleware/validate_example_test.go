package middleware_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type InviteArgs struct {
	Guests []Guest `validate:"min=1,max=20"`
	Seats  int     `default:"2" validate:"min=1" doc:"Seats for each guest."`
	Note   *string `validate:"max=200"`
}

type Guest struct {
	Email string `validate:"email"`
}

type Party struct{ seats int }

func (p *Party) Invite(args InviteArgs) { p.seats += len(args.Guests) * args.Seats }

func ExampleValidate() {
	host := wiphost.New()
	host.Mount("/party", &Party{}, host.Register("/", "party", &Party{}))
	host.Use(middleware.Validate())

	local, err := host.As(nil)
	if err != nil {
		log.Fatal(err)
	}
	_, err = local.CallOperation(context.Background(), wip.Call{
		Path: "/party", Interface: wip.Reference{Scope: "/", Name: "party"}, Operation: "invite",
		Arguments: []byte(`{"guests": [{"email": "a@example.com"}, {"email": "b"}], "seats": 0}`),
	})
	fmt.Println(err)
	// Output: invalid_arguments: guests[1].email: must be an email address; seats: must be at least 1
}
