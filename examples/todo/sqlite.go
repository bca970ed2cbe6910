package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// A transaction that may write has the whole file's lock from its start
// (_txlock below), so nothing here needs to take another.
var sqliteDialect = &dialect{
	migrations: []string{`
		CREATE TABLE todo_service (id INTEGER PRIMARY KEY CHECK (id = 1), version INTEGER NOT NULL, secret TEXT NOT NULL);
		CREATE TABLE todos (
			seq      INTEGER PRIMARY KEY AUTOINCREMENT,
			id       TEXT NOT NULL UNIQUE,
			revision INTEGER NOT NULL DEFAULT 1,
			done     BOOLEAN NOT NULL DEFAULT false,
			private  BOOLEAN NOT NULL,
			priority TEXT NOT NULL,
			title    TEXT NOT NULL,
			folded   TEXT NOT NULL,
			terms    TEXT NOT NULL
		);
		CREATE INDEX todos_done ON todos (done);
		CREATE INDEX todos_private ON todos (private);
		CREATE INDEX todos_private_done ON todos (private, done);
		CREATE TABLE todo_dependencies (
			todo       INTEGER NOT NULL REFERENCES todos ON DELETE CASCADE,
			dependency INTEGER NOT NULL REFERENCES todos ON DELETE CASCADE,
			PRIMARY KEY (todo, dependency)
		) WITHOUT ROWID;
		CREATE INDEX todo_dependents ON todo_dependencies (dependency);
		CREATE VIRTUAL TABLE todo_terms USING fts5 (terms, content=todos, content_rowid=seq, tokenize=ascii, detail=none, columnsize=0);
		-- With small pages, a search skips through a common term instead of reading it.
		INSERT INTO todo_terms (todo_terms, rank) VALUES ('pgsz', 128);
		-- A search looks each term up in every segment, so segments are merged early.
		INSERT INTO todo_terms (todo_terms, rank) VALUES ('automerge', 2);
		CREATE TRIGGER todos_insert AFTER INSERT ON todos BEGIN
			INSERT INTO todo_terms (rowid, terms) VALUES (new.seq, new.terms);
		END;
		CREATE TRIGGER todos_update AFTER UPDATE OF terms ON todos WHEN new.terms <> old.terms BEGIN
			INSERT INTO todo_terms (todo_terms, rowid, terms) VALUES ('delete', old.seq, old.terms);
			INSERT INTO todo_terms (rowid, terms) VALUES (new.seq, new.terms);
		END;
		CREATE TRIGGER todos_delete AFTER DELETE ON todos BEGIN
			INSERT INTO todo_terms (todo_terms, rowid, terms) VALUES ('delete', old.seq, old.terms);
		END;`, `
		ALTER TABLE todos ADD COLUMN dependency_revision INTEGER NOT NULL DEFAULT 0;`,
	},
	lockSchema:  `SELECT 1`,
	findTables:  `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'todo_service'), EXISTS (SELECT 1 FROM sqlite_schema)`,
	stopWriters: `DELETE FROM todo_service`,
	beginWrite:  selectVersion,
	search: `
		SELECT seq, id FROM todo_terms CROSS JOIN todos ON seq = todo_terms.rowid
		WHERE %s AND todo_terms MATCH $3 AND todo_terms.rowid > $1 AND instr(folded, $2) > 0
		ORDER BY todo_terms.rowid LIMIT %d`,
}

func openSQLite(ctx context.Context, path string) (*database, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// SQLite's own error would not say what is wrong with the path.
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("it is a directory; name a file, such as %q", filepath.Join(path, "todo.db"))
	}
	if err := checkWithoutMerging(ctx, path); err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite", sqliteURI(path, "_txlock=immediate&_pragma=foreign_keys(on)&_pragma=synchronous(full)"))
	if err != nil {
		return nil, err
	}
	db := newDatabase(pool, sqliteDialect)
	err = db.migrate(ctx)
	if err == nil {
		err = useWAL(ctx, pool) // only now, because it writes to the file
	}
	if err == nil { // SQLite opens a read-only file without a word
		_, err = pool.ExecContext(ctx, `UPDATE todo_service SET version = version WHERE false`)
	}
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return db, nil
}

// sqliteURI escapes path, in which "?", "#" and "%" are just characters.
func sqliteURI(path, options string) string {
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // a Windows path starts with its drive
	return (&url.URL{Scheme: "file", Path: path, RawQuery: "_busy_timeout=30000&" + options}).String()
}

// checkWithoutMerging checks the version of a file that has a write-ahead log beside
// it, and does so read-only: any other connection would merge the log into the
// file as it closed, and a file that is refused must stay as it is.
func checkWithoutMerging(ctx context.Context, path string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil // there is no file yet
	}
	if _, err := os.Stat(target + "-wal"); err != nil {
		return nil // there is no log
	}
	pool, err := sql.Open("sqlite", sqliteURI(path, "mode=ro"))
	if err != nil {
		return err
	}
	defer pool.Close()
	tx, err := pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	_, err = sqliteDialect.storedVersion(ctx, tx)
	return err
}

// useWAL lets readers go on beside a writer. SQLite does not wait for other
// processes to make this change, so it is tried until they let it through.
func useWAL(ctx context.Context, pool *sql.DB) error {
	for {
		_, err := pool.ExecContext(ctx, `PRAGMA journal_mode = wal`)
		e, ok := errors.AsType[*sqlite.Error](err)
		isBusy := ok && e.Code()&0xff == sqlite3.SQLITE_BUSY // the higher bits give details
		if !isBusy {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}
