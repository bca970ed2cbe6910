package wiphost_test

import (
	"context"
	"errors"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/tree"
)

func TestAFaultInATransactionRollsItBackAndFreesItsPlace(t *testing.T) {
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
					open := 0
					m := newMinedHost(t, tree.Transact(func(ctx context.Context, _ bool, visit func(context.Context) error) error {
						open++
						defer func() { open-- }()
						return visit(ctx)
					}, tree.MaxTransactions(1)))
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
					assert.Zero(t, open)
					assert.Equal(t, http.StatusOK, m.ask("write").status)
				})
			})
		}
	}
}
