package typetest_test

import (
	"path/filepath"
	"strconv"
	"testing"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/robfig/cron/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
)

func lenient(options ...registry.Option) servetest.Setup {
	return servetest.Setup{Expose: true, Options: append(options, registry.Lenient())}
}

func TestAnLRUCacheIsPublishedWhole(t *testing.T) {
	cache, err := lru.New[string, int](1)
	require.NoError(t, err)
	s := lenient().Serve(t, cache)
	assert.Len(t, s.Operations(), 14)
	assert.Equal(t, `false`, s.Result("add", `{"arg1":"a","arg2":1}`))
	assert.Equal(t, `true`, s.Result("add", `{"arg1":"b","arg2":2}`))
	assert.Equal(t, `{"result1":2,"result2":true}`, s.Result("get", `{"arg1":"b"}`))
	assert.Equal(t, `["b"]`, s.Result("keys", `{}`))
}

func TestACronSchedulersEntriesCanBeListedAndRemoved(t *testing.T) {
	scheduler := cron.New()
	_, err := scheduler.AddFunc("@hourly", func() {})
	require.NoError(t, err)
	s := lenient(registry.Omit("Run")).Serve(t, scheduler)
	assert.Equal(t, []string{"entries", "entry", "remove", "start"}, s.Operations())
	assert.Equal(t, `[{"id":1,"next":"0001-01-01T00:00:00Z","prev":"0001-01-01T00:00:00Z"}]`, s.Result("entries", `{}`))
	s.Result("remove", `{"arg1":1}`)
	assert.Empty(t, scheduler.Entries())
	for _, leftOut := range []string{"Cron.AddFunc", "Cron.Stop", "Entry.Job"} {
		assert.Contains(t, s.Log.String(), leftOut)
	}
}

func TestABoltDatabaseShowsItsStatistics(t *testing.T) {
	db, err := bbolt.Open(filepath.Join(t.TempDir(), "test.db"), 0o600, nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	require.NoError(t, db.View(func(*bbolt.Tx) error { return nil }))

	s := lenient(registry.Omit("Close")).Serve(t, db)
	assert.Equal(t, strconv.Quote(db.Path()), s.Result("path", `{}`))
	assert.Contains(t, s.Result("stats", `{}`), `"tx_n":`+strconv.Itoa(db.Stats().TxN))
	assert.NotContains(t, s.Operations(), "get", "it guards itself")
	for _, leftOut := range []string{"DB.get", "DB.Update", "DB.Begin"} {
		assert.Contains(t, s.Log.String(), leftOut)
	}
}
