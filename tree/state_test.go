package tree_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/big"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/logtest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A box is an Object whose data is a T.
type box[T any] struct {
	script
	Data T
}

// A boxPair is a parent of two boxes.
type boxPair[T any] struct {
	script
	Left  *box[T] `wip:"child"`
	Right *box[T] `wip:"child"`
}

func doNothing(context.Context) error { return nil }

// afterParentsChange lets a parent's operation change its left child, and returns
// what calls on each child with their old validators get. It also checks that a
// write to one child leaves the other alone.
func afterParentsChange[T any](t *testing.T, fresh func() T, change func(*T)) (left, right wip.Code) {
	w := newWorld(t)
	p := &boxPair[T]{Left: &box[T]{*scripted(doNothing), fresh()}, Right: &box[T]{*scripted(doNothing), fresh()}}
	p.write = func(context.Context) error { change(&p.Left.Data); return nil }
	w.Mount("/p", p, tree.For[*boxPair[T]](w.runner), tree.For[*box[T]](w.runner))

	before := w.object("/p/left").Validator
	w.call(op("/p/right", "write"))
	assert.Equal(t, before, w.object("/p/left").Validator, "after a neighbour's write")

	seen := w.observe("/p", 1).Children
	w.call(op("/p", "write"))
	return w.try(given(seen[0].Object.Validator, op("/p/left", "read"))), w.try(given(seen[1].Object.Validator, op("/p/right", "read")))
}

type orderLine struct{ Count int }

func TestAParentsChangeIsSeenInDataThatIsCompared(t *testing.T) {
	check := func(name string, run func(*testing.T) (left, right wip.Code)) {
		t.Run(name, func(t *testing.T) {
			left, right := run(t)
			assert.Equal(t, wip.CodeValidatorMismatch, left)
			assert.Equal(t, success, right, "the child that did not change")
		})
	}
	check("a slice of pointers", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() []*orderLine { return []*orderLine{{}} }, func(d *[]*orderLine) { (*d)[0].Count++ })
	})
	check("a pointer", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() *orderLine { return &orderLine{} }, func(d **orderLine) { (*d).Count++ })
	})
	check("a map of pointers", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() map[string]*orderLine { return map[string]*orderLine{"a": {}} }, func(d *map[string]*orderLine) { (*d)["a"].Count++ })
	})
	check("an interface", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() any { return &orderLine{} }, func(d *any) { (*d).(*orderLine).Count++ })
	})
	check("the type in an interface", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() any { return 1 }, func(d *any) { *d = uint(1) })
	})
	check("a map of any", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() map[string]any { return map[string]any{"a": []any{1}} }, func(d *map[string]any) { (*d)["a"].([]any)[0] = 2 })
	})
	type values struct {
		when    time.Time
		address netip.Addr
		amount  big.Int
	}
	check("a time", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() values { return values{} }, func(d *values) { d.when = time.Unix(1, 0) })
	})
	check("an address", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() values { return values{} }, func(d *values) { d.address = netip.IPv6Loopback() })
	})
	check("a large number", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() values { return values{} }, func(d *values) { d.amount.SetInt64(-1) })
	})
}

func TestAParentsWriteCountsWhereDataCannotBeCompared(t *testing.T) {
	type (
		withMutex struct {
			mu sync.Mutex
			N  int
		}
		withAtomic struct {
			Hits atomic.Int64
			N    int
		}
		withChannel struct {
			Done chan struct{}
			N    int
		}
		withHiddenMap struct{ m map[string]int }
	)
	check := func(name string, run func(*testing.T) (left, right wip.Code)) {
		t.Run(name, func(t *testing.T) {
			left, right := run(t)
			assert.Equal(t, [2]wip.Code{wip.CodeValidatorMismatch, wip.CodeValidatorMismatch}, [2]wip.Code{left, right})
		})
	}
	check("beside a mutex", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() *withMutex { return new(withMutex) }, func(d **withMutex) { (*d).mu.Lock(); (*d).N++; (*d).mu.Unlock() })
	})
	check("an atomic", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() *withAtomic { return new(withAtomic) }, func(d **withAtomic) { (*d).Hits.Add(1) })
	})
	check("beside a channel", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() withChannel { return withChannel{} }, func(d *withChannel) { d.N++ })
	})
	check("an unexported map", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() withHiddenMap { return withHiddenMap{map[string]int{}} }, func(d *withHiddenMap) { d.m["a"]++ })
	})
	check("a large slice", func(t *testing.T) (_, _ wip.Code) {
		return afterParentsChange(t, func() []int { return make([]int, 100_000) }, func(d *[]int) { (*d)[99_999]++ })
	})
}

// An opaque value has data that the Host cannot compare.
type opaque struct {
	script
	hidden map[string]int
	Kids   map[string]*opaque `wip:"children"`
}

func newOpaque(kids map[string]*opaque) *opaque {
	return &opaque{*scripted(doNothing), map[string]int{}, kids}
}

func TestWhichWritesReachAnObjectWhoseDataCannotBeCompared(t *testing.T) {
	w := newWorld(t)
	w.Mount("/top", newOpaque(map[string]*opaque{"a": newOpaque(map[string]*opaque{"x": newOpaque(nil)}), "b": newOpaque(nil)}), tree.For[*opaque](w.runner))
	var resolved *opaque
	w.Mount("/other", resolving(new(wip.Path("/top/a")), &resolved), w.runner)
	changedBy := func(act func()) (changed []string) {
		paths := []wip.Path{"/top", "/top/a", "/top/a/x", "/top/b"}
		var before []wip.Optional
		for _, path := range paths {
			before = append(before, w.object(path).Validator)
		}
		act()
		for i, path := range paths {
			if w.object(path).Validator != before[i] {
				changed = append(changed, path.Name())
			}
		}
		return changed
	}
	assert.Equal(t, []string{"top", "a", "x"}, changedBy(func() { w.call(op("/top/a", "write")) }))
	assert.Equal(t, []string{"top", "b"}, changedBy(func() { w.call(op("/top/b", "write")) }))
	assert.Equal(t, []string{"top", "a", "x"}, changedBy(func() { w.call(op("/other", "write")) }), "a write that resolved a")
	assert.Empty(t, changedBy(func() { w.call(op("/other", "read")) }))
	assert.Equal(t, []string{"top", "a", "x", "b"}, changedBy(func() { require.NoError(t, w.Update(t.Context(), doNothing)) }))
	assert.Equal(t, []string{"a", "x"}, changedBy(func() { require.NoError(t, w.Update(t.Context(), doNothing, "/top/a")) }))
	assert.Empty(t, changedBy(func() { require.NoError(t, w.View(t.Context(), doNothing)) }))
	assert.ErrorContains(t, w.Update(t.Context(), doNothing, "top"), "is not a path")
}

func TestALinkCountsByItsAddressAndIsNotFollowed(t *testing.T) {
	type task struct {
		tally
		Blocker *task
	}
	type plan struct {
		Tasks map[string]*task `wip:"children"`
	}
	w, a, b := newWorld(t), &task{}, &task{}
	a.Blocker = b
	w.Mount("/plan", &plan{map[string]*task{"a": a, "b": b}}, tree.For[*task](w.counter))
	w.Mount("/rows", finding(func(string) any { return &task{Blocker: &task{}} }), tree.For[*task](w.counter))

	before := w.object("/plan/a")
	w.call(op("/plan/b", "add"))
	assert.Equal(t, before, w.object("/plan/a"))
	a.Blocker = a
	assert.NotEqual(t, before, w.object("/plan/a"))
	assert.Equal(t, w.object("/rows/1"), w.object("/rows/1"), "in a loaded value it does not count at all")
}

type (
	Job   struct{ Name string }
	Queue struct {
		mu   sync.Mutex
		Jobs map[string]*Job
	}
)

func (j *Job) Cancel() {}

func (q *Queue) Len() int { q.mu.Lock(); defer q.mu.Unlock(); return len(q.Jobs) }

type Meter struct {
	mu   sync.Mutex
	Hits map[string]int
}

func (m *Meter) Hit() { m.mu.Lock(); defer m.mu.Unlock(); m.Hits["all"]++ }

// A lockedFolder gives children that lie below its mutex.
type lockedFolder struct {
	sync.Mutex
	folder
}

func TestTheHostReadsNoFieldOfAValueThatGuardsItself(t *testing.T) {
	type tagged struct {
		Done chan struct{}
		Jobs map[string]*Job `wip:"children"`
	}
	type counts struct {
		sync.Mutex
		ByName map[string]int
	}
	type report struct{ Counts []*counts }
	w := newWorld(t)
	for want, err := range map[string]error{
		"tagged.Jobs: tagged guards itself with Done":                w.Mount("/tagged", &tagged{}).Err(),
		"Queue.Jobs: Queue guards itself with mu":                    w.Expose("/queue", &Queue{}).Err(),
		"Meter.get: Meter guards itself with mu":                     w.Expose("/meter", &Meter{}).Err(),
		"report.get.Counts[]: counts guards itself with Mutex":       w.Expose("/report", &report{}).Err(),
		"rack.Items: it lies below a lockedFolder, which guards its": w.Mount("/below", &lockedFolder{}, tree.For[*rack]()).Err(),
	} {
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "drop the lock, since the Host has one")
	}

	type unrelated struct {
		LogMu sync.Mutex      `wip:"-"`
		Jobs  map[string]*Job `wip:"children"`
	}
	w = newWorld(t)
	w.Mount("/ok", &unrelated{Jobs: map[string]*Job{"a": {}}})
	w.Mount("/dynamic", &lockedFolder{folder: *finding(func(string) any { return &rack{} })})
	assert.Equal(t, []string{"a"}, w.children("/ok"))
	assert.Equal(t, wip.CodeInternal, w.observeCode("/dynamic/x"), "a type that set-up could not know")
}

// beside runs change in a loop until the test ends.
func beside(t *testing.T, change func(i int)) {
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		for i := 0; t.Context().Err() == nil; i++ {
			change(i)
			time.Sleep(10 * time.Microsecond)
		}
	})
}

func TestMapsThatTheApplicationGuardsAreNeverRead(t *testing.T) {
	var elsewhere sync.Mutex
	type below struct{ Names map[string]int }
	w, hidden, child := newWorld(t), newOpaque(nil), &below{map[string]int{}}
	w.Mount("/hidden", hidden)
	w.Mount("/locked", &lockedFolder{folder: *finding(func(string) any { return child })})
	beside(t, func(i int) {
		elsewhere.Lock()
		defer elsewhere.Unlock()
		for j := range 50 {
			hidden.hidden[strconv.Itoa(j)], child.Names[strconv.Itoa(j)] = i, i
		}
	})
	first := [2]wip.Object{w.object("/hidden"), w.object("/locked/x")}
	for range 1000 {
		require.Equal(t, first, [2]wip.Object{w.object("/hidden"), w.object("/locked/x")})
	}
}

// A setting guards itself.
type setting struct {
	mu sync.Mutex
	n  int
}

func (s *setting) Get() int                  { s.mu.Lock(); defer s.mu.Unlock(); return s.n }
func (s *setting) Set(args struct{ To int }) { s.mu.Lock(); defer s.mu.Unlock(); s.n = args.To }

func TestClientsThatReadAndSetALoadedValueWithAMutexLoseNoUpdate(t *testing.T) {
	w, s := newWorld(t), new(setting)
	w.Mount("/f", finding(func(string) any { return s }), tree.For[*setting](w.Register("/", "setting", s, registry.ReadOnly("Get"))))
	var clients sync.WaitGroup
	for i := range 8 {
		path := []wip.Path{"/f/7", "/f/current"}[i%2] // two names for it
		clients.Go(func() {
			for done := 0; done < 50; {
				read := w.call(via("/", "setting", op(path, "get")))
				n, _ := strconv.Atoi(string(read.Value))
				set := given(read.Validator, via("/", "setting", op(path, "set")))
				set.Arguments = fmt.Appendf(nil, `{"to":%d}`, n+1)
				if w.try(set) == success {
					done++
				}
			}
		})
	}
	clients.Wait()
	assert.Equal(t, 400, s.Get())
}

type Export struct {
	Progress int `wip:"volatile"`
	Canceled bool
}

func (e *Export) Cancel() { e.Canceled = true }

func TestAVolatileFieldIsPublishedAndIsNoState(t *testing.T) {
	w, export := newWorld(t), new(Export)
	w.Expose("/export", export)
	seen := w.object("/export")
	require.NoError(t, w.Update(t.Context(), func(context.Context) error { export.Progress = 40; return nil }))
	assert.JSONEq(t, `{"progress":40,"canceled":false}`, string(w.call(via("/export", "export", op("/export", "get"))).Value))
	assert.Equal(t, success, w.try(given(seen.Validator, via("/export", "export", op("/export", "cancel")))))
}

func TestARefusalAfterAChangeIsAnUnknownOutcome(t *testing.T) {
	errDisk := errors.New("the disk is full")
	for name, c := range map[string]struct {
		spend  int
		refuse func(ctx context.Context) error
		want   wip.Code
	}{
		"a wrapped refusal": {10, func(context.Context) error { return fmt.Errorf("paying: %w", wip.NotFound("no payee")) }, wip.CodeOperationOutcomeUnknown},
		"Resolve's error": {10, func(ctx context.Context) error {
			_, err := tree.Resolve[*tally](ctx, "/absent")
			return err
		}, wip.CodeOperationOutcomeUnknown},
		"a mapped error":  {10, func(context.Context) error { return sql.ErrNoRows }, wip.CodeOperationOutcomeUnknown},
		"NoEffect":        {10, func(context.Context) error { return wip.NoEffect(errDisk) }, wip.CodeOperationOutcomeUnknown},
		"a joined error":  {0, func(context.Context) error { return errors.Join(errDisk, wip.NotFound("no payee")) }, wip.CodeOperationOutcomeUnknown},
		"a joined mapped": {0, func(context.Context) error { return fmt.Errorf("%w and %w", sql.ErrNoRows, errDisk) }, wip.CodeOperationOutcomeUnknown},
		"a change to what it resolved": {0, func(ctx context.Context) error {
			other, _ := tree.Resolve[*tally](ctx, "/other")
			other.n++
			return wip.NotFound("no payee")
		}, wip.CodeOperationOutcomeUnknown},
		"an honest refusal":   {0, func(context.Context) error { return sql.ErrNoRows }, wip.CodeNotFound},
		"two honest refusals": {0, func(context.Context) error { return errors.Join(sql.ErrNoRows, wip.NotFound("no payee")) }, wip.CodeNotFound},
		"an honest NoEffect":  {0, func(context.Context) error { return wip.NoEffect(errors.Join(errDisk, errDisk)) }, wip.CodeInternal},
	} {
		for _, guard := range [][]tree.Option{nil, {tree.OwnLock()}} {
			t.Run(name, func(t *testing.T) {
				var log logtest.Log
				w := newWorld(t, log.Option(), wiphost.MapErrors(func(err error) error {
					if errors.Is(err, sql.ErrNoRows) {
						return wip.NotFound("no such row")
					}
					return nil
				}))
				account := &box[int]{Data: 100}
				account.write = func(ctx context.Context) error { account.Data -= c.spend; return c.refuse(ctx) }
				w.Mount("/account", account, append(guard, w.runner)...)
				w.Mount("/other", &tally{}, guard...)
				assert.Equal(t, c.want, w.try(op("/account", "write")))
				assert.Equal(t, c.want == wip.CodeOperationOutcomeUnknown, strings.Contains(log.String(), "operation_outcome_unknown"), log.String())
			})
		}
	}
}

func TestACallThatChangesItsDescriptionAnswersWithASecondSpelling(t *testing.T) {
	w, says := newWorld(t), &saying{description: "old"}
	p := &publisher{says: says}
	p.read, p.write = doNothing, func(context.Context) error { says.description = "new"; return nil }
	w.Mount("/p", p, w.runner)

	validator := w.object("/p").Validator
	for _, operation := range []string{"write", "read", "write"} {
		stale := validator
		validator = w.call(given(validator, op("/p", operation))).Validator
		require.True(t, validator.Present)
		assert.NotEqual(t, w.object("/p").Validator, validator, "the caller still has the old description beside it")
		if operation == "write" {
			assert.Equal(t, wip.CodeValidatorMismatch, w.try(given(stale, op("/p", "read"))))
		}
	}
	assert.Equal(t, success, w.try(given(w.object("/p").Validator, op("/p", "read"))))
}

func TestAWriteToOneParentCountsWhereAnotherHoldsTheSamePointer(t *testing.T) {
	for name, others := range map[string]int{"among few": 0, "among too many to look at": 2000} {
		t.Run(name, func(t *testing.T) {
			w, shared := newWorld(t), newOpaque(map[string]*opaque{"note": newOpaque(nil)})
			first := map[string]*opaque{"task": shared}
			for i := range others {
				first[strconv.Itoa(i)] = newOpaque(nil)
			}
			w.Mount("/lists", newOpaque(map[string]*opaque{
				"first": newOpaque(first), "second": newOpaque(map[string]*opaque{"task": shared, "own": newOpaque(nil)}),
			}), tree.For[*opaque](w.runner))

			task, note, own := w.object("/lists/second/task"), w.object("/lists/second/task/note"), w.object("/lists/second/own")
			w.call(op("/lists/first", "write"))
			assert.NotEqual(t, task, w.object("/lists/second/task"))
			assert.NotEqual(t, note, w.object("/lists/second/task/note"))
			assert.Equal(t, others == 0, own.Validator == w.object("/lists/second/own").Validator)
		})
	}
}
