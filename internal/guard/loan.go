package guard

import (
	"errors"
	"sync/atomic"
)

// A Loan lets the code that a lock's holder calls take the lock again, through
// its context. Borrowers may be several goroutines, so they take turns on a lock
// of their own. The zero Loan lends nothing.
type Loan struct {
	lock      atomic.Pointer[rwLock] // what is lent, and the Loan's key in a context
	write     bool                   // set before lock
	state     atomic.Int32           // the number of borrowers, and the bit loanEnded
	borrowers atomic.Pointer[borrowers]
}

const loanEnded = 1 << 30

// borrowers is made by the first one, since most loans never have any.
type borrowers struct {
	turns   *rwLock
	allGone chan struct{} // closed by the last to leave a Loan that has ended
}

var errUpgrade = errors.New("the lock is held for reading, so it cannot be taken for writing; do not write from a read-only method or inside View")

func (l *Loan) start(lock *rwLock, write bool) {
	l.write = write
	l.lock.Store(lock)
}

// Lend starts a further Loan of h's lock, if it has one, which can end before h does.
func (h *Hold) Lend(l *Loan) {
	if lock := h.loan.lock.Load(); lock != nil {
		l.start(lock, h.loan.write)
	}
}

// Loan returns the Loan that lasts as long as h.
func (h *Hold) Loan() *Loan { return &h.loan }

// Answers reports whether a context that has the Loan should give it for key.
func (l *Loan) Answers(key any) bool {
	lock, isLock := key.(*rwLock)
	return isLock && lock == l.lock.Load()
}

// Join counts a borrower, for whom End waits. It returns false if the Loan has ended.
func (l *Loan) Join() bool {
	if l.borrowers.Load() == nil {
		l.borrowers.CompareAndSwap(nil, &borrowers{turns: newRWLock(), allGone: make(chan struct{})})
	}
	for {
		state := l.state.Load()
		if state&loanEnded != 0 {
			return false
		}
		if l.state.CompareAndSwap(state, state+1) {
			return true
		}
	}
}

// Leave ends what Join began.
func (l *Loan) Leave() {
	if l.state.Add(-1) == loanEnded {
		close(l.borrowers.Load().allGone)
	}
}

// End waits for the present borrowers, and sends later ones to the lock itself.
// So a goroutine that outlives a method never writes while the Host goes on
// reading. Ending a Loan again does nothing.
func (l *Loan) End() {
	before := l.state.Or(loanEnded)
	if before != 0 && before&loanEnded == 0 {
		<-l.borrowers.Load().allGone
	}
}
