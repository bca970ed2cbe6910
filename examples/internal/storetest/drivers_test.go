package storetest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/lib/pq"
	_ "github.com/mattn/go-sqlite3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/wipgo/wipgo/examples/internal/pgtest"
	"github.com/wipgo/wipgo/tree"
)

// A driver is one way to reach a database through database/sql.
type driver struct {
	label, name string
	// empty makes a new database, and returns what sql.Open takes.
	empty func(t testing.TB) string
}

var (
	modernc = driver{"modernc", "sqlite", sqliteFile("_pragma=synchronous(off)&_pragma=foreign_keys(on)&_pragma=journal_mode(wal)")}
	mattn   = driver{"mattn", "sqlite3", sqliteFile("_synchronous=off&_foreign_keys=on&_journal_mode=wal")}
	stdlib  = driver{"pgx", "pgx", pgtest.Empty}
	pq      = driver{"pq", "postgres", pgtest.Empty}
	mariadb = driver{"mariadb", "mysql", emptyMariaDB}

	sqlites    = []driver{modernc, mattn}
	postgreses = []driver{stdlib, pq}
	allDrivers = []driver{modernc, mattn, stdlib, pq, mariadb}
)

func sqliteFile(options string) func(t testing.TB) string {
	return func(t testing.TB) string { return filepath.Join(t.TempDir(), "test.db") + "?" + options }
}

// missing skips a test that lacks something, except in CI.
func missing(t testing.TB, why string) {
	if os.Getenv("CI") != "" && !testing.Short() {
		t.Fatal(why)
	}
	t.Skip(why)
}

func emptyMariaDB(t testing.TB) string {
	if testing.Short() {
		t.Skip("it needs MariaDB")
	}
	address := os.Getenv("WIPGO_TEST_MARIADB")
	if address == "" {
		missing(t, "MariaDB is NOT tested: WIPGO_TEST_MARIADB is not set; `source .ci/mariadb` starts a server")
	}
	admin, name := connect(t, "mysql", address), "test_"+strings.ToLower(rand.Text())
	execute(t, admin, "CREATE DATABASE "+name)
	t.Cleanup(func() { execute(t, admin, "DROP DATABASE "+name) })
	return address + name
}

// connect returns a pool with database/sql's defaults.
func connect(t testing.TB, driverName, source string) *sql.DB {
	db, err := sql.Open(driverName, source)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	if err := db.PingContext(t.Context()); err != nil && strings.Contains(err.Error(), "requires cgo") {
		missing(t, err.Error())
	}
	return db
}

// eachDriver runs a test on new databases, each with one account whose balance is 0.
func eachDriver(t *testing.T, drivers []driver, test func(t *testing.T, db *sql.DB)) {
	for _, d := range drivers {
		t.Run(d.label, func(t *testing.T) {
			db := connect(t, d.name, d.empty(t))
			execute(t, db, `CREATE TABLE account (id integer PRIMARY KEY, balance integer NOT NULL)`, `INSERT INTO account VALUES (1, 0)`)
			test(t, db)
			assert.Zero(t, db.Stats().InUse, "every connection is back in the pool")
		})
	}
}

func execute(t testing.TB, db *sql.DB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		_, err := db.Exec(statement)
		require.NoError(t, err, statement)
	}
}

func number(t *testing.T, db *sql.DB, query string) (n int) {
	t.Helper()
	require.NoError(t, db.QueryRow(query).Scan(&n))
	return n
}

// run executes statements in the visit's transaction, until one fails.
func run(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := tree.Tx(ctx).ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func query(ctx context.Context, query string) (n int, err error) {
	err = tree.Tx(ctx).QueryRowContext(ctx, query).Scan(&n)
	return n, err
}
