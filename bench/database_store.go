package main

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A store has the pool and the queries that all the database's contestants share.
type store struct {
	pool       *pgxpool.Pool
	schema     string // quoted
	statements counter
}

// A storedRecord is a row of the table.
type storedRecord struct {
	Record
	version int64
}

// A querier is the pool or a transaction.
type querier interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// openStore makes a table of records in a new schema, which close drops.
func openStore(ctx context.Context, databaseURL string, records []Record) (*store, error) {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		return nil, err
	}
	s := &store{schema: pgx.Identifier{"bench_" + rand.Text()}.Sanitize(), statements: counter{what: "statements"}}
	config.ConnConfig.Tracer = s
	config.ConnConfig.RuntimeParams["search_path"] = s.schema
	// Waiting for the disk would add the same time to every write, and hide the difference.
	config.ConnConfig.RuntimeParams["synchronous_commit"] = "off"
	s.pool, err = pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if _, err := s.pool.Exec(ctx, "CREATE SCHEMA "+s.schema); err != nil {
		s.pool.Close()
		return nil, err
	}
	if err := s.fill(ctx, records); err != nil {
		return nil, errors.Join(err, s.close(ctx))
	}
	return s, nil
}

func (s *store) fill(ctx context.Context, records []Record) error {
	_, err := s.pool.Exec(ctx, `CREATE TABLE records (
		id bigint PRIMARY KEY, title text NOT NULL, done boolean NOT NULL, priority integer NOT NULL,
		score double precision NOT NULL, tags text[] NOT NULL, version bigint NOT NULL DEFAULT 1)`)
	if err != nil {
		return err
	}
	_, err = s.pool.CopyFrom(ctx, pgx.Identifier{"records"}, []string{"id", "title", "done", "priority", "score", "tags"},
		pgx.CopyFromSlice(len(records), func(i int) ([]any, error) {
			r := records[i]
			return []any{r.ID, r.Title, r.Done, r.Priority, r.Score, r.Tags}, nil
		}))
	return err
}

func (s *store) close(ctx context.Context) error {
	defer s.pool.Close()
	_, err := s.pool.Exec(ctx, "DROP SCHEMA "+s.schema+" CASCADE")
	return err
}

// TraceQueryStart counts statements. pgx sends BEGIN and COMMIT this way too.
func (s *store) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	s.statements.Add(1)
	return ctx
}

func (s *store) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}

// write runs fn in a serializable transaction, so that a version that fn has checked holds until the commit.
func (s *store) write(ctx context.Context, fn func(pgx.Tx) error) error {
	return pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{IsoLevel: pgx.Serializable}, fn)
}

// findRecord returns nil if there is no such row.
func findRecord(ctx context.Context, db querier, id int) (*storedRecord, error) {
	r := new(storedRecord)
	err := db.QueryRow(ctx, "SELECT id, title, done, priority, score, tags, version FROM records WHERE id = $1", id).
		Scan(&r.ID, &r.Title, &r.Done, &r.Priority, &r.Score, &r.Tags, &r.version)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return r, err
}

// edit writes the draft to the row, and brings r up to date.
func (r *storedRecord) edit(ctx context.Context, db querier, d Draft) error {
	r.Title, r.Priority, r.Tags = d.Title, d.Priority, d.Tags
	const update = "UPDATE records SET title = $2, priority = $3, tags = $4, version = version + 1 WHERE id = $1 RETURNING version"
	return db.QueryRow(ctx, update, r.ID, d.Title, d.Priority, d.Tags).Scan(&r.version)
}
