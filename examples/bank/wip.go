package main

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"google.golang.org/grpc"

	"github.com/wipgo/wipgo/examples/bank/bankpb"
	"github.com/wipgo/wipgo/examples/bank/service"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wipproto"
)

// accounts is the Object at /accounts.
type accounts struct{ *service.Server }

// WIPVersion is constant, so that callers who open accounts do not refuse each other.
func (accounts) WIPVersion(context.Context) (string, error) { return "", nil }

// An account is the Object at /accounts/ID.
type account struct {
	*service.Server
	id int64
}

func newHost(s *service.Server, interceptors ...grpc.UnaryServerInterceptor) *wiphost.Host {
	host := wiphost.New(wipproto.Support(interceptors...), wiphost.Declare(bankpb.WIPOptions))

	// Two RPCs are about all accounts. The others are about one, whose id the path gives.
	onAll := host.Register("/accounts", "accounts", (*bankpb.BankServer)(nil), registry.Only("CreateAccount", "ListAccounts"))
	onOne := host.Register("/accounts", "account", (*bankpb.BankServer)(nil), registry.Rename("GetAccount", "get"),
		wipproto.Fill(func(a account) int64 { return a.id }, "account_id", "from_account_id"),
		registry.Fails("Transfer", "insufficient_funds", service.ErrInsufficientFunds))
	host.Use(middleware.RequireValidator(onOne, "transfer"))

	// The tree lists and finds accounts through the interceptors, as any client would, and makes an Object of each.
	bank := bankpb.NewBankClient(wipproto.Conn(&bankpb.Bank_ServiceDesc, s, interceptors...))
	rows := tree.Rows(func(ctx context.Context, _ accounts) ([]*bankpb.Account, error) {
		first, err := bank.ListAccounts(ctx, &bankpb.ListAccountsRequest{})
		return first.GetAccounts(), err
	}, func(ctx context.Context, _ accounts, id int64) (*bankpb.Account, error) {
		return bank.GetAccount(ctx, &bankpb.GetAccountRequest{AccountId: id})
	}, func(a *bankpb.Account) (account, tree.Row[int64]) {
		return account{s, a.Id}, tree.Row[int64]{Key: a.Id, Identity: fmt.Sprint(a.Id), Version: fmt.Sprint(a.Revision), Description: a.Owner}
	})

	// A request is one transaction. As many run at once as the pool has connections.
	guard := tree.Transact(func(ctx context.Context, _ bool, visit func(context.Context) error) error {
		return s.Store.InTx(ctx, pgx.Serializable, visit)
	}, tree.MaxTransactions(s.Store.MaxConns()))

	host.Mount("/accounts", accounts{s}, onAll, tree.For[account](onOne), rows, guard)
	return host
}
