package recipes

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm/logger"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/examples/bank/db"
	"github.com/wipgo/wipgo/examples/internal/pgtest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

// oneAccount returns a database with the account 1, which is empty.
func oneAccount(t *testing.T) *pgxpool.Pool {
	url := pgtest.Empty(t)
	store, err := db.Open(t.Context(), url)
	require.NoError(t, err)
	store.Close()
	// With one connection, a query that missed the Host's transaction would wait for good.
	pool, err := pgxpool.New(t.Context(), url+"&pool_max_conns=1")
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	_, err = db.New(joining{pool}).CreateAccount(t.Context(), db.CreateAccountParams{Owner: "al"})
	require.NoError(t, err)
	return pool
}

func TestSQLCsQueriesJoinTheHostsTransaction(t *testing.T) {
	host := SQLC(oneAccount(t))
	wiptest.Do(t, host, nil, "/accounts/1", "deposit", args{"cents": 5})
	assert.EqualValues(t, 5, wiptest.Call[db.Account](t, host, nil, "/accounts/1", "get", nil).BalanceCents)
	wiptest.Refused(t, host, nil, "/accounts/2", "get", nil, wip.CodeNotFound)
}

func TestACallerRidesOutADeploy(t *testing.T) {
	t.Setenv("WIP_SECRET", "the same for every replica")
	pool := oneAccount(t)
	old, err := Replica(pool).Handler()
	require.NoError(t, err)
	next, err := Replica(pool, wiphost.Declare(registry.For[bankAccount](registry.MethodDoc("Deposit", "Adds money.")))).Handler()
	require.NoError(t, err)
	var serving atomic.Pointer[http.Handler]
	serving.Store(&old)
	balancer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*serving.Load()).ServeHTTP(w, r) }))
	defer balancer.Close()

	c, err := client.Open(balancer.URL)
	require.NoError(t, err)
	account, err := c.Observe(t.Context(), "/accounts/1", 0)
	require.NoError(t, err)
	require.NoError(t, account.Call(t.Context(), "deposit", args{"cents": 1}, nil))
	serving.Store(&next)
	require.NoError(t, account.Call(t.Context(), "deposit", args{"cents": 2}, nil))
	var row db.Account
	require.NoError(t, account.Call(t.Context(), "get", nil, &row))
	assert.EqualValues(t, 3, row.BalanceCents)
}

// carelessNotes uses a store whose transaction ends before the call does.
type carelessNotes struct{ NoteStore }

func (n carelessNotes) AddAndFail(ctx context.Context, args struct{ Texts []string }) error {
	return errors.Join(n.AddAll(ctx, args), n.db.WithContext(ctx).Exec(`UPDATE notes SET text = text || '!'`).Error, errors.New("then it fails"))
}

func (n carelessNotes) AddOrElse(ctx context.Context, args struct{ Texts []string }) error {
	if n.AddAll(ctx, args) == nil {
		return nil
	}
	return n.db.WithContext(ctx).Create(&Note{Text: "instead"}).Error
}

func TestAStoresOwnTransactionBecomesPartOfTheHosts(t *testing.T) {
	pool, err := sql.Open("pgx", pgtest.Empty(t))
	require.NoError(t, err)
	defer pool.Close()
	gormDB, err := OpenGORM(pool)
	require.NoError(t, err)
	gormDB.Logger = logger.Discard
	require.NoError(t, gormDB.AutoMigrate(&Note{}))
	store := NoteStore{gormDB}
	host := GORM(pool, carelessNotes{store}, wiphost.Logger(slog.New(slog.DiscardHandler)))

	require.NoError(t, store.AddAll(t.Context(), struct{ Texts []string }{[]string{"outside the Host"}}))
	wiptest.Do(t, host, nil, "/notes", "add_all", args{"texts": []string{"kept"}})
	wiptest.Refused(t, host, nil, "/notes", "add_and_fail", args{"texts": []string{"rolled back by the Host"}}, wip.CodeInternal)
	wiptest.Do(t, host, nil, "/notes", "add_or_else", args{"texts": []string{"rolled back by the store", "kept"}})

	var texts []string
	require.NoError(t, gormDB.Model(&Note{}).Order("id").Pluck("text", &texts).Error)
	assert.Equal(t, []string{"outside the Host", "kept", "instead"}, texts)
}
