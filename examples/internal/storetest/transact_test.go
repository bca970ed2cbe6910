package storetest

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/wipgo/wipgo/examples/internal/pgtest"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// The three Guards below are copied into docs/databases.md.

type txKey struct{}

func pgxGuard(pool *pgxpool.Pool) *tree.Guard {
	return tree.Transact(func(ctx context.Context, write bool, visit func(context.Context) error) error {
		options := pgx.TxOptions{IsoLevel: pgx.Serializable, AccessMode: pgx.ReadOnly}
		if write {
			options.AccessMode = pgx.ReadWrite
		}
		return pgx.BeginTxFunc(ctx, pool, options, func(tx pgx.Tx) error {
			return visit(context.WithValue(ctx, txKey{}, tx))
		})
	}, tree.MaxTransactions(int(pool.Config().MaxConns)))
}

func gormGuard(db *gorm.DB) *tree.Guard {
	return tree.Transact(func(ctx context.Context, write bool, visit func(context.Context) error) error {
		return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
			return visit(context.WithValue(ctx, txKey{}, tx))
		}, &sql.TxOptions{Isolation: sql.LevelSerializable, ReadOnly: !write})
	})
}

func boltGuard(db *bbolt.DB) *tree.Guard {
	return tree.Transact(func(ctx context.Context, write bool, visit func(context.Context) error) error {
		transact := db.View
		if write {
			transact = db.Update
		}
		return transact(func(tx *bbolt.Tx) error { return visit(context.WithValue(ctx, txKey{}, tx)) })
	})
}

// A store keeps one number. Each of its Guards stands for a replica.
type store struct {
	guards []*tree.Guard
	get    func(ctx context.Context) (int, error)
	set    func(ctx context.Context, n int) error
}

func pgxStore(t *testing.T) store {
	source := pgtest.Empty(t)
	s := store{
		get: func(ctx context.Context) (n int, err error) {
			err = ctx.Value(txKey{}).(pgx.Tx).QueryRow(ctx, `SELECT n FROM counter`).Scan(&n)
			return n, err
		},
		set: func(ctx context.Context, n int) error {
			_, err := ctx.Value(txKey{}).(pgx.Tx).Exec(ctx, `UPDATE counter SET n = $1`, n)
			return err
		},
	}
	for range 2 {
		pool, err := pgxpool.New(t.Context(), source)
		require.NoError(t, err)
		t.Cleanup(pool.Close)
		_, err = pool.Exec(t.Context(), `CREATE TABLE IF NOT EXISTS counter AS SELECT 0 AS n`)
		require.NoError(t, err)
		s.guards = append(s.guards, pgxGuard(pool))
	}
	return s
}

func gormStore(t *testing.T) store {
	type Counter struct{ ID, N int }
	source := pgtest.Empty(t)
	s := store{
		get: func(ctx context.Context) (int, error) {
			var c Counter
			err := ctx.Value(txKey{}).(*gorm.DB).First(&c).Error
			return c.N, err
		},
		set: func(ctx context.Context, n int) error {
			return ctx.Value(txKey{}).(*gorm.DB).Save(&Counter{ID: 1, N: n}).Error
		},
	}
	for range 2 {
		db, err := gorm.Open(postgres.New(postgres.Config{Conn: connect(t, "pgx", source)}), &gorm.Config{Logger: logger.Discard})
		require.NoError(t, err)
		require.NoError(t, db.AutoMigrate(&Counter{}))
		require.NoError(t, db.Save(&Counter{ID: 1}).Error)
		s.guards = append(s.guards, gormGuard(db))
	}
	return s
}

func boltStore(t *testing.T) store {
	db, err := bbolt.Open(filepath.Join(t.TempDir(), "test.db"), 0o600, &bbolt.Options{NoSync: true})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	name := []byte("counter")
	require.NoError(t, db.Update(func(tx *bbolt.Tx) error {
		bucket, err := tx.CreateBucket(name)
		require.NoError(t, err)
		return bucket.Put(name, []byte("0"))
	}))
	bucket := func(ctx context.Context) *bbolt.Bucket { return ctx.Value(txKey{}).(*bbolt.Tx).Bucket(name) }
	return store{
		guards: []*tree.Guard{boltGuard(db), boltGuard(db)},
		get:    func(ctx context.Context) (int, error) { return strconv.Atoi(string(bucket(ctx).Get(name))) },
		set:    func(ctx context.Context, n int) error { return bucket(ctx).Put(name, []byte(strconv.Itoa(n))) },
	}
}

func (s store) increment(ctx context.Context) error {
	n, err := s.get(ctx)
	if err != nil {
		return err
	}
	return s.set(ctx, n+1)
}

// A counter is an Object whose version is the store's number.
type counter struct {
	script
	get func(ctx context.Context) (int, error)
}

func (*counter) WIPIdentity(context.Context) (string, error) { return "1", nil }

func (c *counter) WIPVersion(ctx context.Context) (string, error) {
	n, err := c.get(ctx)
	return strconv.Itoa(n), err
}

// replicas serves the store's counter at /a, with a Host for each Guard.
func (s store) replicas(t *testing.T, method func(context.Context) error) (worlds []*world) {
	for _, guard := range s.guards {
		w := newWorld(t)
		w.Mount("/a", &counter{script{method}, s.get}, guard, w.runner)
		worlds = append(worlds, w)
	}
	return worlds
}

func (s store) number(t *testing.T) (n int) {
	s.replicas(t, func(ctx context.Context) (err error) {
		n, err = s.get(ctx)
		return err
	})[0].call(read)
	return n
}

func eachStore(t *testing.T, test func(t *testing.T, s store)) {
	for name, open := range map[string]func(*testing.T) store{"pgxpool": pgxStore, "gorm": gormStore, "bbolt": boltStore} {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

func TestOnTwoReplicasOneValidatorHasOneWinner(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		const rounds = 10
		replicas := s.replicas(t, s.increment)
		for round := range rounds {
			require.Equal(t, oneWinner, race(64, given(replicas[round%2].validator("/a"), write), replicas...))
		}
		assert.Equal(t, rounds, s.number(t))
	})
}

func TestTwoReplicasLoseNoUpdate(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		assert.Equal(t, map[wip.Code]int{success: 40}, race(40, write, s.replicas(t, s.increment)...))
		assert.Equal(t, 40, s.number(t))
	})
}

func TestTransactLeavesNothingOfAFailure(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		for want, fail := range map[wip.Code]func() error{
			wip.CodeInternal:         func() error { panic("boom") },
			wip.CodePermissionDenied: func() error { return wip.PermissionDenied("no") },
			success:                  func() error { return errDeclined },
		} {
			w := s.replicas(t, func(ctx context.Context) error {
				require.NoError(t, s.increment(ctx))
				return fail()
			})[0]
			assert.Equal(t, want, w.try(write))
		}
		assert.Equal(t, wip.CodeInternal, s.replicas(t, s.increment)[0].try(read), "a read cannot write")
		assert.Zero(t, s.number(t))
	})
}

func TestTransactKnowsThatPgxRolledBackAtTheCommit(t *testing.T) {
	s, w := pgxStore(t), newWorld(t)
	w.Mount("/a", scripted(func(ctx context.Context) error {
		require.NoError(t, s.increment(ctx))
		_, err := ctx.Value(txKey{}).(pgx.Tx).Exec(ctx, `not SQL`)
		require.Error(t, err)
		return nil
	}), s.guards[0], w.runner)
	assert.Equal(t, wip.CodeInternal, w.try(write))
	assert.Zero(t, s.number(t))
}

func TestTransactDoesNotGuessAtALostCommit(t *testing.T) {
	s, w := pgxStore(t), newWorld(t)
	admin := connect(t, "pgx", pgtest.Empty(t))
	w.Mount("/a", scripted(func(ctx context.Context) error {
		pid := ctx.Value(txKey{}).(pgx.Tx).Conn().PgConn().PID()
		err := s.increment(ctx)
		_, killErr := admin.ExecContext(ctx, `SELECT pg_terminate_backend($1, 10000)`, pid)
		return errors.Join(err, killErr)
	}), s.guards[0], w.runner)
	assert.Equal(t, wip.CodeOperationOutcomeUnknown, w.try(write))
}
