// Package pgtest gives a test a PostgreSQL schema of its own.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// Empty returns the URL of a new schema, which is dropped when the test ends. The
// schema's name is also the application's. Without a server the test is skipped,
// or under CI it fails.
func Empty(t testing.TB) string {
	t.Helper()
	server := os.Getenv("WIPGO_TEST_POSTGRES")
	const missing = "PostgreSQL is NOT tested: WIPGO_TEST_POSTGRES is not set; `source .ci/postgres` starts a server"
	switch {
	case testing.Short():
		t.Skip("it needs PostgreSQL")
	case server == "" && os.Getenv("CI") != "":
		t.Fatal(missing)
	case server == "":
		t.Skip(missing)
	}
	schema := "test_" + strings.ToLower(rand.Text())
	execute(t, server, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { execute(t, server, "DROP SCHEMA "+schema+" CASCADE") })
	u, err := url.Parse(server)
	require.NoError(t, err)
	query := u.Query()
	query.Set("search_path", schema)
	query.Set("application_name", schema)
	u.RawQuery = query.Encode()
	return u.String()
}

func execute(t testing.TB, server, statement string) {
	ctx := context.Background() // the test's own has ended by the time of its cleanup
	conn, err := pgx.Connect(ctx, server)
	require.NoError(t, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	require.NoError(t, err)
}
