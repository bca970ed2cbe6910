package modeltest

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"strconv"
	"sync"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

const cells = 3

func pathOf(cell int) wip.Path { return wip.Root.Child(strconv.Itoa(cell)) }

// dawdle lets other goroutines run: mostly a little, and at times for whole visits.
func dawdle() {
	for range 1 << rand.IntN(6) / 4 {
		runtime.Gosched()
	}
}

// A cellKind is a way for the Host to notice that a cell has changed.
type cellKind string

const (
	comparedCell  cellKind = "compared"
	opaqueCell    cellKind = "opaque"
	versionedCell cellKind = "versioned"
)

// A board is the application of a contest: a parent of cells that each have a
// count. It takes no lock, so the race detector sees what a Guard lets through.
type board struct {
	kind   cellKind
	counts [cells]map[string]int `wip:"-"`
	store  *store                `wip:"-"` // has the counts instead, if it is not nil
}

func newBoard(kind cellKind, inStore bool) *board {
	b := &board{kind: kind}
	for i := range b.counts {
		b.counts[i] = map[string]int{}
	}
	if inStore {
		b.store = new(store)
	}
	return b
}

type cellArgument struct{ Cell int }

type boardOperations interface {
	Poke(context.Context, cellArgument) int
	Rest(context.Context, cellArgument) int
}

func (b *board) Poke(ctx context.Context, a cellArgument) int { return b.cell(a.Cell).Add(ctx) }

// Rest is a write that changes nothing.
func (b *board) Rest(context.Context, cellArgument) int {
	dawdle()
	return 0
}

func (b *board) cell(number int) cell { return cell{b, number} }

func (b *board) WIPChild(ctx context.Context, name string) (any, error) {
	number, err := strconv.Atoi(name)
	if err != nil {
		return nil, wip.NotFound("no such cell")
	}
	c := b.cell(number)
	switch {
	case b.kind == versionedCell:
		return withVersion{c}, nil
	case b.kind == opaqueCell:
		return withSecret{c, b.counts[number]}, nil
	case b.store != nil:
		return withData{c, map[string]int{"count": c.Read(ctx)}}, nil
	}
	return withData{c, b.counts[number]}, nil
}

func (b *board) WIPChildren(ctx context.Context) (children []tree.Child, _ error) {
	for number := range cells {
		child, err := b.WIPChild(ctx, strconv.Itoa(number))
		if err != nil {
			return nil, err
		}
		children = append(children, tree.Child{Name: strconv.Itoa(number), Value: child})
	}
	return children, nil
}

type cellOperations interface {
	Read(context.Context) int
	Add(context.Context) int
	Touch(context.Context) int
	Refuse(context.Context) (int, error)
	Nudge(context.Context, cellArgument) (int, error)
}

type cell struct {
	board  *board `wip:"-"`
	number int
}

type (
	withVersion struct{ cell }
	withData    struct {
		cell
		Data map[string]int
	}
	withSecret struct {
		cell
		data map[string]int
	}
)

func (c withVersion) WIPVersion(ctx context.Context) (string, error) {
	return strconv.Itoa(c.Read(ctx)), nil
}

func (c cell) WIPIdentity(context.Context) (string, error) { return strconv.Itoa(c.number), nil }

func (c cell) Read(ctx context.Context) int {
	defer dawdle() // so that another visit comes between, if the Guard lets it
	if c.board.store != nil {
		return transactionOf(ctx).counts[c.number]
	}
	return c.board.counts[c.number]["count"]
}

func (c cell) Add(ctx context.Context) int {
	count := c.Read(ctx) + 1
	if c.board.store != nil {
		transactionOf(ctx).counts[c.number] = count
	} else {
		c.board.counts[c.number]["count"] = count
	}
	return count
}

// Touch is a write that no store notices, as when it sends a message.
func (c cell) Touch(ctx context.Context) int { return c.Read(ctx) }

// Refuse makes an addition first, if there is a store to take it back.
func (c cell) Refuse(ctx context.Context) (int, error) {
	if c.board.store != nil {
		c.Add(ctx)
	}
	return 0, wip.ResourceLimitExceeded("it is full")
}

func (c cell) Nudge(ctx context.Context, a cellArgument) (int, error) {
	other, err := tree.Resolve[cellOperations](ctx, pathOf(a.Cell))
	if err != nil {
		return 0, err
	}
	return other.Add(ctx), nil
}

// A store has snapshot isolation: transactions overlap freely, each on a copy, and
// of two that change one count the second to commit has a conflict.
type store struct {
	mu     sync.Mutex
	counts [cells]int
}

type transaction struct{ counts [cells]int }

func transactionOf(ctx context.Context) *transaction { return ctx.Value(txKey{}).(*transaction) }

var errConflict = errors.New("another transaction changed the count")

func isConflict(err error) bool { return errors.Is(err, errConflict) }

func (s *store) transact(ctx context.Context, _ bool, visit func(context.Context) error) error {
	s.mu.Lock()
	before := s.counts
	s.mu.Unlock()
	tx := &transaction{before}
	dawdle()
	if err := visit(context.WithValue(ctx, txKey{}, tx)); err != nil {
		return err
	}
	defer dawdle() // others see the commit before the Host hears of it
	return s.commit(before, tx.counts)
}

func (s *store) commit(before, after [cells]int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.counts
	for i := range cells {
		if after[i] == before[i] {
			continue
		}
		if s.counts[i] != before[i] {
			return errConflict
		}
		next[i] = after[i]
	}
	s.counts = next
	return nil
}
