package recipes

import (
	"context"
	"database/sql"

	"gorm.io/driver/postgres"
	"gorm.io/gorm"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
)

// A Note is a GORM model.
type Note struct {
	gorm.Model
	Text string `gorm:"unique"`
}

// A NoteStore knows nothing of WIP, and has transactions of its own.
type NoteStore struct{ db *gorm.DB }

// AddAll adds all the notes or none.
func (s NoteStore) AddAll(ctx context.Context, args struct{ Texts []string }) error {
	tx := s.db.WithContext(ctx).Begin()
	defer tx.Rollback()
	for _, text := range args.Texts {
		if err := tx.Create(&Note{Text: text}).Error; err != nil {
			return err
		}
	}
	return tx.Commit().Error
}

// OpenGORM returns a database whose queries join the Host's transaction, if their context has one.
func OpenGORM(pool *sql.DB) (*gorm.DB, error) {
	return gorm.Open(postgres.New(postgres.Config{Conn: joiningPool{pool}}))
}

// GORM publishes a store on a database from [OpenGORM].
func GORM(pool *sql.DB, store any, options ...wiphost.Option) *wiphost.Host {
	host := wiphost.New(options...)
	host.Mount("/notes", store, host.Register("/notes", "notes", store), tree.SQL(pool))
	return host
}

type joiningPool struct{ *sql.DB }

func (p joiningPool) in(ctx context.Context) gorm.ConnPool {
	if tx := tree.Tx(ctx); tx != nil {
		return tx
	}
	return p.DB
}

// BeginTx turns the store's own transaction into a savepoint of the Host's.
func (p joiningPool) BeginTx(ctx context.Context, options *sql.TxOptions) (gorm.ConnPool, error) {
	tx := tree.Tx(ctx)
	if tx == nil {
		return p.DB.BeginTx(ctx, options)
	}
	_, err := tx.ExecContext(ctx, "SAVEPOINT store")
	return &savepoint{Tx: tx, ctx: ctx}, err
}

func (p joiningPool) GetDBConn() (*sql.DB, error) { return p.DB, nil }

func (p joiningPool) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	return p.in(ctx).PrepareContext(ctx, query)
}

func (p joiningPool) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	return p.in(ctx).ExecContext(ctx, query, args...)
}

func (p joiningPool) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return p.in(ctx).QueryContext(ctx, query, args...)
}

func (p joiningPool) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	return p.in(ctx).QueryRowContext(ctx, query, args...)
}

type savepoint struct {
	*sql.Tx
	ctx   context.Context
	ended bool // so that a deferred Rollback does nothing after Commit
}

func (s *savepoint) Commit() error { return s.end("RELEASE SAVEPOINT store") }
func (s *savepoint) Rollback() error {
	return s.end("ROLLBACK TO SAVEPOINT store", "RELEASE SAVEPOINT store")
}

func (s *savepoint) end(statements ...string) error {
	if s.ended {
		return sql.ErrTxDone
	}
	s.ended = true
	for _, statement := range statements {
		if _, err := s.ExecContext(s.ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
