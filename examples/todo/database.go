package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A database is SQLite or PostgreSQL, with this program's schema.
type database struct {
	*sql.DB
	*dialect
	secret []byte // keys refs, validators and cursors
}

func newDatabase(pool *sql.DB, d *dialect) *database {
	const connections = 16 // several replicas fit into PostgreSQL's default of 100
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return &database{DB: pool, dialect: d}
}

// A dialect is the SQL that the two databases do not share.
type dialect struct {
	// migrations[n] takes the schema from version n to n+1. A released one
	// never changes: add another, to both dialects.
	migrations []string
	// lockSchema keeps out replicas that start at the same time.
	lockSchema string
	// tables selects whether todo_service exists, and whether the database is another program's.
	tables string
	// lockVersion selects the schema's version, and keeps out other writers.
	lockVersion string
	// search selects seq and id, in order, of the todos after seq $1 that contain
	// $2 and have the terms $3. It is a format for a further condition and a limit.
	search string
}

// notAFile matches other ways to name a database. Taken as a path, each would
// make a new and empty one.
var notAFile = regexp.MustCompile(`^$|^:memory:$|://|^(postgres|postgresql|file|sqlite3?):|(^|[ ;])(host|dbname|user)=|password=`)

// openDatabase opens a file or a PostgreSQL URL, and brings its schema up to
// date. No error quotes a source that may hold a password.
func openDatabase(ctx context.Context, source string) (*database, error) {
	switch source = strings.TrimSpace(source); {
	case strings.HasPrefix(source, "postgres://"), strings.HasPrefix(source, "postgresql://"):
		return openPostgres(ctx, source)
	case isQuoted(source):
		return nil, errors.New("-db has quotes around it; remove them")
	case notAFile.MatchString(source):
		return nil, errors.New("-db must be the path of a file, or a URL that starts with postgres://")
	}
	db, err := openSQLite(ctx, source)
	if err != nil {
		return nil, fmt.Errorf("opening %q: %w", source, err)
	}
	return db, nil
}

// migrate brings the schema up to date in one transaction, and reads the secret.
func (db *database) migrate(ctx context.Context) error {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it matters only after another error
	if _, err := tx.ExecContext(ctx, db.lockSchema); err != nil {
		return err
	}
	version, err := db.storedVersion(ctx, tx)
	if err != nil {
		return err
	}
	for ; version < len(db.migrations); version++ {
		if _, err := tx.ExecContext(ctx, db.migrations[version]); err != nil {
			return fmt.Errorf("migrating to schema version %d: %w", version+1, err)
		}
		if _, err := tx.ExecContext(ctx, `
			INSERT INTO todo_service (id, version, secret) VALUES (1, $1, $2)
			ON CONFLICT (id) DO UPDATE SET version = excluded.version`, version+1, rand.Text()); err != nil {
			return err
		}
	}
	if err := tx.QueryRowContext(ctx, `SELECT secret FROM todo_service`).Scan(&db.secret); err != nil {
		return err
	}
	return tx.Commit()
}

// storedVersion returns the schema's version, which is 0 for an empty
// database, or the reason why this program must leave the database alone.
func (d *dialect) storedVersion(ctx context.Context, tx *sql.Tx) (int, error) {
	var ours, foreign bool
	switch err := tx.QueryRowContext(ctx, d.tables).Scan(&ours, &foreign); {
	case err != nil:
		return 0, err
	case ours:
		return d.checkVersion(tx.QueryRowContext(ctx, d.lockVersion))
	case foreign:
		return 0, errors.New("the database holds another program's tables; give -db one of its own")
	}
	return 0, nil
}

func (d *dialect) checkVersion(row *sql.Row) (version int, err error) {
	if err = row.Scan(&version); err == nil && version > len(d.migrations) {
		err = fmt.Errorf("the database has schema version %d, and this program knows only up to %d; run a newer one", version, len(d.migrations))
	}
	return version, err
}

// lockForWriting makes the writers of all replicas take turns. It also stops
// this one from writing once a newer replica has migrated the schema.
func (db *database) lockForWriting(ctx context.Context, tx *sql.Tx) error {
	_, err := db.checkVersion(tx.QueryRowContext(ctx, db.lockVersion))
	return err
}

// check reports whether the database answers, with a schema that this program knows.
func (db *database) check(ctx context.Context) error {
	_, err := db.checkVersion(db.QueryRowContext(ctx, `SELECT version FROM todo_service`))
	return err
}
