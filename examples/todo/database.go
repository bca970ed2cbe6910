package main

import (
	"context"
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
	// findTables selects whether todo_service exists, and whether the database is another program's.
	findTables string
	// stopWriters empties todo_service for a migration. It waits for the writes
	// under way, and no later one finds the old version there.
	stopWriters string
	// beginWrite prepares a transaction for writing, and selects the schema's version.
	beginWrite string
	// keepDependencies ends a SELECT of todos. Until the transaction ends, none of
	// them is deleted or gains a dependency. If one has done so since the snapshot,
	// the transaction conflicts.
	keepDependencies string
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
	source = strings.TrimSpace(source)
	switch {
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

// beginWriting is the first step of each write. It stops this replica from
// writing once a newer one has migrated the schema.
func (db *database) beginWriting(ctx context.Context, tx *sql.Tx) error {
	_, err := db.scanVersion(tx.QueryRowContext(ctx, db.beginWrite))
	return err
}

// check reports whether the database answers, with a schema that this program knows.
func (db *database) check(ctx context.Context) error {
	_, err := db.scanVersion(db.QueryRowContext(ctx, selectVersion))
	return err
}
