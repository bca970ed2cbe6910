package wiphost

import (
	"bytes"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/wipgo/wipgo/wip"
)

// A budget bounds the memory of all the requests in flight. It has three accounts,
// so that large requests, which may have to wait, never hold up small ones.
//
// A request waits for bodies before arguments, and for both before any Guard, so no
// two requests wait for each other.
type budget struct {
	// general takes what cannot wait: each request's own memory, small bodies, and
	// large answers. Past its size, requests are refused.
	general     atomic.Int64
	generalSize int64

	bodies    account // large bodies, from before they are read
	arguments account // the Go values that large bodies are decoded into
}

// An account is memory that requests wait for, in order.
type account struct {
	free *semaphore.Weighted
	size int64
}

// A spending is what one request has taken from the budget.
type spending struct{ general, body, arguments int64 }

const (
	requestCost = 16 << 10 // a request's goroutine, buffers and bookkeeping
	objectCost  = 512      // an Object of an observation
	smallBody   = 16 << 10 // up to this size a body never waits
	smallAnswer = 64 << 10 // and up to this an answer is part of requestCost
)

func newBudget(size int64) *budget {
	newAccount := func(size int64) account { return account{semaphore.NewWeighted(size), size} }
	return &budget{generalSize: size / 4, bodies: newAccount(size / 4), arguments: newAccount(size / 2)}
}

func (x *exchange) overBudget() error {
	return wip.ResourceLimitExceeded("the requests in flight have used up the Host's limit of %d bytes of memory; try again shortly", x.config.maxMemory)
}

// admit takes what every request needs.
func (x *exchange) admit() error { return x.spend(requestCost, x.host.budget.generalSize) }

// spendMore takes memory that not every request needs. It leaves a quarter of the
// account to small requests. One request is charged at most a quarter, so that one
// larger than the whole budget still gets through.
func (x *exchange) spendMore(amount int64) error {
	size := x.host.budget.generalSize
	return x.spend(max(0, min(amount, size/4-x.spent.general)), size/4*3)
}

func (x *exchange) spend(amount, ceiling int64) error {
	x.spent.general += amount
	if x.host.budget.general.Add(amount) > ceiling {
		return x.overBudget()
	}
	return nil
}

// ObservedMore makes an exchange an engine.Memory.
func (x *exchange) ObservedMore(objects int) error {
	if x.request.http == nil {
		return nil
	}
	return x.spendMore(int64(objects) * objectCost)
}

// spendOnResult charges for a large result, which a slow client makes the Host keep.
func (x *exchange) spendOnResult() error {
	if len(x.out) <= smallAnswer || x.request.http == nil {
		return nil
	}
	return x.spendMore(int64(len(x.out)))
}

// waitFor takes up to the whole account, so that any one request gets its turn.
func (x *exchange) waitFor(a *account, amount int64, taken *int64) error {
	amount = min(amount, a.size)
	if !a.free.TryAcquire(amount) {
		// Those who wait hold memory too, and must leave room for small requests.
		if err := x.spendMore(smallBody); err != nil {
			return err
		}
		if err := a.free.Acquire(x.request, amount); err != nil {
			return err
		}
	}
	*taken = amount
	return nil
}

// reserveBody waits until there is room for a large body.
func (x *exchange) reserveBody(size int64) error {
	return x.waitFor(&x.host.budget.bodies, size, &x.spent.body)
}

// reserveArguments waits until there is room to decode the call's arguments.
func (x *exchange) reserveArguments() error {
	const negligible = 1 << 10
	switch {
	case len(x.Arguments) <= negligible:
		return nil
	case x.in.Len() <= smallBody:
		return x.spend(decodedSize(x.Arguments), x.host.budget.generalSize)
	}
	return x.waitFor(&x.host.budget.arguments, decodedSize(x.Arguments), &x.spent.arguments)
}

// decodedSize estimates the memory that JSON takes as Go values, from above: as
// maps and lists of any. A long text costs little, and many small objects much.
func decodedSize(text []byte) int64 {
	const perObject, perValue, maxGrowth = 400, 48, 64
	count := func(mark string) int64 { return int64(bytes.Count(text, []byte(mark))) }
	size := int64(len(text))
	return min(maxGrowth*size, 2*size+perObject*count("{")+perValue*(count("[")+count(",")))
}

// releaseArguments comes before the answer is written, which a client can delay.
func (x *exchange) releaseArguments() {
	if x.spent.arguments > 0 {
		x.host.budget.arguments.free.Release(x.spent.arguments)
		x.spent.arguments = 0
	}
}

func (x *exchange) releaseAll() {
	x.releaseArguments()
	if x.spent.body > 0 {
		x.host.budget.bodies.free.Release(x.spent.body)
	}
	if x.spent.general > 0 {
		x.host.budget.general.Add(-x.spent.general)
	}
}
