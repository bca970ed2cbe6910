// Package service is the bank: a gRPC server that knows nothing of WIP.
package service

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/wipgo/wipgo/examples/bank/bankpb"
	"github.com/wipgo/wipgo/examples/bank/db"
)

// ErrInsufficientFunds refuses a transfer of more than the account holds.
var ErrInsufficientFunds = status.Error(codes.FailedPrecondition, "insufficient funds")

// Server implements [bankpb.BankServer]. It trusts [Interceptors] to check its requests.
type Server struct {
	bankpb.UnimplementedBankServer
	Store *db.Store
}

// CreateAccount opens an account.
func (s *Server) CreateAccount(ctx context.Context, r *bankpb.CreateAccountRequest) (*bankpb.Account, error) {
	row, err := s.Store.Queries(ctx).CreateAccount(ctx, db.CreateAccountParams{Owner: r.Owner, BalanceCents: r.BalanceCents})
	if err != nil {
		return nil, err
	}
	return account(row), nil
}

// GetAccount returns an account.
func (s *Server) GetAccount(ctx context.Context, r *bankpb.GetAccountRequest) (*bankpb.Account, error) {
	row, err := s.Store.Queries(ctx).GetAccount(ctx, r.AccountId)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, noAccount(r.AccountId)
	} else if err != nil {
		return nil, err
	}
	return account(row), nil
}

// ListAccounts returns a page of accounts.
func (s *Server) ListAccounts(ctx context.Context, r *bankpb.ListAccountsRequest) (*bankpb.ListAccountsResponse, error) {
	accounts, next, err := page(r, account, func(after int64, size int32) ([]db.Account, error) {
		return s.Store.Queries(ctx).ListAccounts(ctx, db.ListAccountsParams{After: after, Size: size})
	})
	return &bankpb.ListAccountsResponse{Accounts: accounts, NextPageToken: next}, err
}

// ListPayments returns a page of an account's payments.
func (s *Server) ListPayments(ctx context.Context, r *bankpb.ListPaymentsRequest) (*bankpb.ListPaymentsResponse, error) {
	payments, next, err := page(r, payment, func(after int64, size int32) ([]db.Payment, error) {
		return s.Store.Queries(ctx).ListPayments(ctx, db.ListPaymentsParams{AccountID: r.AccountId, After: after, Size: size})
	})
	return &bankpb.ListPaymentsResponse{Payments: payments, NextPageToken: next}, err
}

// Transfer moves money from one account to another.
func (s *Server) Transfer(ctx context.Context, r *bankpb.TransferRequest) (*bankpb.Payment, error) {
	var row db.Payment
	err := s.Store.InTx(ctx, pgx.ReadCommitted, func(ctx context.Context) error {
		q, ids := s.Store.Queries(ctx), []int64{r.FromAccountId, r.ToAccountId}
		locked, err := q.LockAccounts(ctx, ids)
		if err != nil {
			return err
		}
		for _, id := range ids {
			i := slices.IndexFunc(locked, func(a db.Account) bool { return a.ID == id })
			if i < 0 {
				return noAccount(id)
			}
			if id == r.FromAccountId && locked[i].BalanceCents < r.Cents {
				return ErrInsufficientFunds
			}
		}
		if err := q.AddToBalance(ctx, db.AddToBalanceParams{ID: r.FromAccountId, Cents: -r.Cents}); err != nil {
			return err
		}
		if err := q.AddToBalance(ctx, db.AddToBalanceParams{ID: r.ToAccountId, Cents: r.Cents}); err != nil {
			return err
		}
		row, err = q.CreatePayment(ctx, db.CreatePaymentParams{FromAccountID: r.FromAccountId, ToAccountID: r.ToAccountId, Cents: r.Cents})
		return err
	})
	if err != nil {
		return nil, err
	}
	return payment(row), nil
}

func noAccount(id int64) error { return status.Errorf(codes.NotFound, "there is no account %d", id) }

func account(row db.Account) *bankpb.Account {
	return &bankpb.Account{
		Id: row.ID, Owner: row.Owner, BalanceCents: row.BalanceCents, Revision: row.Revision, CreateTime: timestamppb.New(row.CreatedAt.Time),
	}
}

func payment(row db.Payment) *bankpb.Payment {
	return &bankpb.Payment{
		Id: row.ID, FromAccountId: row.FromAccountID, ToAccountId: row.ToAccountID, Cents: row.Cents, CreateTime: timestamppb.New(row.CreatedAt.Time),
	}
}
