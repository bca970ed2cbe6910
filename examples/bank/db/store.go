// Package db is the bank's storage: queries that sqlc generates, on a pgx pool.
package db

import (
	"context"
	_ "embed"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

//go:generate sqlc generate

//go:embed schema.sql
var schema string

// A Store runs queries, in the transaction of their context if it has one.
type Store struct{ pool *pgxpool.Pool }

// Open connects to PostgreSQL, and creates the tables that are missing.
func Open(ctx context.Context, url string) (*Store, error) {
	pool, err := pgxpool.New(ctx, url)
	if err != nil {
		return nil, err
	}
	// Replicas that start together would otherwise both try to create a table.
	if _, err := pool.Exec(ctx, "SELECT pg_advisory_xact_lock(hashtext('bank schema'));"+schema); err != nil {
		pool.Close()
		return nil, err
	}
	return &Store{pool}, nil
}

// Close closes the connections.
func (s *Store) Close() { s.pool.Close() }

// MaxConns returns the size of the pool, which pool_max_conns in the URL sets.
func (s *Store) MaxConns() int { return int(s.pool.Config().MaxConns) }

type txKey struct{}

// InTx runs fn in a transaction: the one that ctx already has, or else a new one.
func (s *Store) InTx(ctx context.Context, isolation pgx.TxIsoLevel, fn func(context.Context) error) error {
	if ctx.Value(txKey{}) != nil {
		return fn(ctx)
	}
	return pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{IsoLevel: isolation}, func(tx pgx.Tx) error {
		return fn(context.WithValue(ctx, txKey{}, tx))
	})
}

// Queries returns the queries for ctx.
func (s *Store) Queries(ctx context.Context) *Queries {
	if tx, ok := ctx.Value(txKey{}).(pgx.Tx); ok {
		return New(tx)
	}
	return New(s.pool)
}
