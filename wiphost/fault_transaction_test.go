package wiphost_test

import (
	"database/sql"
	"errors"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/wipgo/wipgo/tree"
)

func TestAFaultInATransactionRollsItBackAndFreesItsConnection(t *testing.T) {
	for _, c := range minedPlaces {
		if !strings.HasPrefix(c.request, "write") || c.place == "finish" {
			continue
		}
		for fault, act := range map[string]func() error{
			"panic":  func() error { panic("oops") },
			"Goexit": func() error { runtime.Goexit(); return nil },
			"hang":   func() error { armedWire.Store(nil); time.Sleep(time.Hour); return errors.New("late") },
		} {
			t.Run(c.place+"/"+fault, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					db, err := sql.Open("sqlite", ":memory:")
					require.NoError(t, err)
					defer db.Close()
					db.SetMaxOpenConns(1)
					m := newMinedHost(t, tree.SQL(db))
					wire := arm(t, c.place, act)
					code := m.ask(c.request).code()
					armedWire.Store(nil)
					synctest.Wait()

					require.True(t, wire.tripped.Load(), "the request never came there")
					if fault == "hang" {
						assert.Contains(t, []string{answersLimit, answersInvalid, answersInternal}, code)
					} else {
						assert.Equal(t, answersInternal, code)
					}
					assert.Zero(t, db.Stats().InUse)
					assert.Equal(t, http.StatusOK, m.ask("write").status)
				})
			})
		}
	}
}
