package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/examples/internal/typedtest/overlay/bankapi"
	"github.com/wipgo/wipgo/wip"
)

func init() { tasks["bank"] = payInParts }

// payInParts opens two accounts, pays from one to the other three times, and reads the statement.
func payInParts(ctx context.Context, c *client.Client) {
	accounts := bankapi.NewAccountsClient(must(c.Observe(ctx, "/accounts", 0)))
	payer := must(accounts.CreateAccount(ctx, bankapi.CreateAccountArgs{Owner: "Payer", BalanceCents: new("1000")})).ID
	payee := must(accounts.CreateAccount(ctx, bankapi.CreateAccountArgs{Owner: "Payee"})).ID
	observe := func(id string) bankapi.AccountClient {
		return bankapi.NewAccountClient(must(c.Observe(ctx, wip.Path("/accounts").Child(id), 0)))
	}
	pay := func(from bankapi.AccountClient, to string, cents int) error {
		_, err := from.Transfer(ctx, bankapi.TransferArgs{ToAccountID: to, Cents: fmt.Sprint(cents)})
		return err
	}

	paying, unaware := observe(payer), observe(payee)
	for _, cents := range []int{100, 200, 300} {
		check(pay(paying, payee, cents))
	}
	equal(errors.Is(pay(paying, payee, 401), bankapi.ErrInsufficientFunds), true)
	equal(wip.CodeOf(pay(unaware, payer, 1)), wip.CodeValidatorMismatch)

	var statement []string
	for payment, err := range observe(payee).ListPaymentsItems(ctx, bankapi.ListPaymentsArgs{PageSize: new(int64(2))}) {
		statement = append(statement, must(payment, err).Cents)
	}
	equal(statement, []string{"100", "200", "300"})
	equal(must(paying.Get(ctx)).BalanceCents, "400")
}
