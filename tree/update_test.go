package tree_test

import (
	"context"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/logtest"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

func TestUpdateWithAContextThatDoesNotHaveTheLockEndsAtTheTimeLimit(t *testing.T) {
	const limit = 3 * time.Second
	synctest.Test(t, func(t *testing.T) {
		w, own := newWorld(t, wiphost.Timeout(limit)), tree.OwnLock()
		var got error
		for want, write := range map[string]func(ctx context.Context) error{
			"pass on the context that it was given": func(context.Context) error { return w.Update(context.Background(), doNothing) },
			"that its function was given": func(ctx context.Context) error {
				ctx = context.WithoutCancel(ctx)
				return w.Update(ctx, func(context.Context) error { return w.View(ctx, doNothing) })
			},
		} {
			mount := w.Mount("/s", scripted(func(ctx context.Context) error { got = write(ctx); return nil }), w.runner)
			start := time.Now()
			w.try(op("/s", "write"))
			assert.ErrorIs(t, got, context.DeadlineExceeded)
			assert.ErrorContains(t, got, want)
			assert.Equal(t, limit, time.Since(start), "by the test's own clock")
			mount.Remove()
		}

		w.Mount("/own", scripted(func(context.Context) error { got = own.Update(context.Background(), doNothing); return nil }), own, w.runner)
		start := time.Now()
		w.try(op("/own", "write"))
		assert.ErrorIs(t, got, context.DeadlineExceeded)
		assert.Equal(t, limit, time.Since(start))
		assert.NoError(t, w.Update(t.Context(), doNothing))
	})
}

func TestGoroutinesOfOneMethodTakeTurnsInUpdate(t *testing.T) {
	w, y := newWorld(t), new(yielding)
	w.Mount("/s", scripted(func(ctx context.Context) error {
		var workers sync.WaitGroup
		for range 8 {
			workers.Go(func() {
				for range 1000 {
					assert.NoError(t, w.Update(ctx, func(ctx context.Context) error {
						return w.Update(ctx, func(context.Context) error { y.Add(); return nil })
					}))
				}
			})
		}
		workers.Wait()
		return nil
	}), w.runner)
	w.call(op("/s", "write"))
	assert.Equal(t, 8000, y.n)
}

// A launcher starts a job that goes on writing what the method returns.
type launcher struct {
	host *wiphost.Host
	jobs *sync.WaitGroup
}

func (l launcher) Launch(ctx context.Context) map[int]int {
	progress := map[int]int{}
	l.jobs.Go(func() {
		for i := range 200 {
			_ = l.host.Update(context.WithoutCancel(ctx), func(context.Context) error {
				progress[i] = 0
				runtime.Gosched()
				progress[i] = 1
				return nil
			})
		}
	})
	runtime.Gosched()
	return progress
}

func TestAGoroutineThatOutlivesItsMethodNeverWritesWhileTheResultIsEncoded(t *testing.T) {
	w := newWorld(t)
	l := launcher{w.Host, new(sync.WaitGroup)}
	w.Mount("/l", l, w.Register("/", "launcher", l))
	for range 50 {
		assert.NotContains(t, string(w.call(via("/", "launcher", op("/l", "launch"))).Value), `"value":0`)
		l.jobs.Wait()
	}
}

func TestOwnLockKeepsItsMountsApartFromTheHosts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, g, own := newWorld(t), newGate(), tree.OwnLock()
		w.Mount("/slow", scripted(g.pass), own, w.runner)
		w.Mount("/same", newOpaque(nil), own, w.runner)
		w.Mount("/other", newOpaque(nil), w.runner)

		same, other := w.object("/same"), w.object("/other")
		require.NoError(t, own.Update(t.Context(), doNothing))
		assert.NotEqual(t, same, w.object("/same"))
		assert.Equal(t, other, w.object("/other"))

		slow := w.start(op("/slow", "write"))
		<-g.entered
		assert.Equal(t, success, w.try(op("/other", "write")))
		assert.Equal(t, wip.CodeResourceLimitExceeded, w.try(op("/same", "read")))
		assert.ErrorIs(t, own.View(t.Context(), doNothing), context.DeadlineExceeded)
		g.open()
		assert.Equal(t, success, <-slow)
		assert.ErrorContains(t, tree.LockPerObject().Update(t.Context(), doNothing), "tree.OwnLock")
	})
}

func TestAMethodThatKeepsOthersWaitingIsLoggedWithAdvice(t *testing.T) {
	for _, operation := range []string{"write", "read"} {
		synctest.Test(t, func(t *testing.T) {
			var log logtest.Log
			w := newWorld(t, log.Option())
			w.Mount("/slow", scripted(func(context.Context) error { time.Sleep(1500 * time.Millisecond); return nil }), w.runner)
			w.Mount("/c", &tally{}, w.counter)

			w.call(op("/slow", operation))
			assert.Empty(t, log.String(), "nobody waited")

			slow := w.start(op("/slow", operation))
			synctest.Wait()
			w.call(op("/c", "add"))
			<-slow
			synctest.Wait()
			assert.Regexp(t, `^[^\n]*kept others waiting.*path=/slow method=runner\.(Write|Read).*tree.OwnLock[^\n]*\n$`, log.String())
		})
	}
}
