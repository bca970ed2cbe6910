package recipes

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wipgo/wipgo/examples/bank/db"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
)

type txKey struct{}

// joining is a db.DBTX that uses the Host's transaction if the context has one.
type joining struct{ pool *pgxpool.Pool }

func (j joining) in(ctx context.Context) db.DBTX {
	if tx, ok := ctx.Value(txKey{}).(pgx.Tx); ok {
		return tx
	}
	return j.pool
}

func (j joining) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	return j.in(ctx).Exec(ctx, sql, args...)
}

func (j joining) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	return j.in(ctx).Query(ctx, sql, args...)
}

func (j joining) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return j.in(ctx).QueryRow(ctx, sql, args...)
}

type bankAccounts struct{ q *db.Queries }

type bankAccount struct {
	q   *db.Queries
	row db.Account
}

func (a bankAccount) Get() db.Account { return a.row }

func (a bankAccount) Deposit(ctx context.Context, args struct{ Cents uint32 }) error {
	return a.q.AddToBalance(ctx, db.AddToBalanceParams{ID: a.row.ID, Cents: int64(args.Cents)})
}

func findAccount(ctx context.Context, all bankAccounts, id int64) (*bankAccount, error) {
	row, err := all.q.GetAccount(ctx, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return &bankAccount{all.q, row}, err
}

// SQLC publishes the rows of a table whose queries sqlc has generated.
func SQLC(pool *pgxpool.Pool, options ...wiphost.Option) *wiphost.Host {
	guard := tree.Transact(func(ctx context.Context, _ bool, visit func(context.Context) error) error {
		return pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.Serializable}, func(tx pgx.Tx) error {
			return visit(context.WithValue(ctx, txKey{}, tx))
		})
	}, tree.MaxTransactions(int(pool.Config().MaxConns)))
	host := wiphost.New(options...)
	account := host.Register("/accounts", "account", bankAccount{}, registry.ReadOnly("Get"))
	host.Mount("/accounts", bankAccounts{db.New(joining{pool})}, guard, tree.For[bankAccount](account),
		tree.Rows(nil, findAccount, func(a *bankAccount) (bankAccount, tree.Row[int64]) {
			return *a, tree.Row[int64]{Key: a.row.ID, Identity: fmt.Sprint(a.row.ID), Version: fmt.Sprint(a.row.Revision)}
		}))
	host.Use(middleware.RequireValidator(account, "deposit"))
	return host
}
