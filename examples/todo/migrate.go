package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
)

const selectVersion = `SELECT version FROM todo_service`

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
	if version == 0 {
		db.secret = []byte(rand.Text())
	} else if err := tx.QueryRowContext(ctx, `SELECT secret FROM todo_service`).Scan(&db.secret); err != nil {
		return err
	}
	if version < len(db.migrations) {
		if err := db.upgrade(ctx, tx, version); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// upgrade runs the migrations that follow a version, and stores the new one.
func (db *database) upgrade(ctx context.Context, tx *sql.Tx, from int) error {
	if from > 0 {
		if _, err := tx.ExecContext(ctx, db.stopWriters); err != nil {
			return err
		}
	}
	for version := from; version < len(db.migrations); version++ {
		if _, err := tx.ExecContext(ctx, db.migrations[version]); err != nil {
			return fmt.Errorf("migrating to schema version %d: %w", version+1, err)
		}
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO todo_service (id, version, secret) VALUES (1, $1, $2)`, len(db.migrations), string(db.secret))
	return err
}

// storedVersion returns the schema's version, which is 0 for an empty
// database, or the reason why this program must leave the database alone.
func (d *dialect) storedVersion(ctx context.Context, tx *sql.Tx) (int, error) {
	var ours, foreign bool
	err := tx.QueryRowContext(ctx, d.findTables).Scan(&ours, &foreign)
	switch {
	case err != nil:
		return 0, err
	case ours:
		return d.scanVersion(tx.QueryRowContext(ctx, selectVersion))
	case foreign:
		return 0, errors.New("the database holds another program's tables; give -db one of its own")
	}
	return 0, nil
}

// scanVersion reads a schema's version, and refuses one that is too new for this program.
func (d *dialect) scanVersion(row *sql.Row) (version int, err error) {
	if err := row.Scan(&version); err != nil {
		return 0, fmt.Errorf("reading the schema's version: %w", err)
	}
	if version > len(d.migrations) {
		return 0, fmt.Errorf("the database has schema version %d, and this program knows only up to %d; run a newer one", version, len(d.migrations))
	}
	return version, nil
}
