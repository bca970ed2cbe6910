package conformance

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// DefaultMaxObjects bounds a crawl unless [Options.MaxObjects] does.
const DefaultMaxObjects = 1000

// absent is the name of an Object, Interface, operation, member or case that no
// Host is expected to have.
const absent = "wip-check-absent-7f3a91"

// Options say how far a check goes. The zero value starts at the root and sends
// no calls.
type Options struct {
	// Paths are where the crawl starts, the root if there are none. An Object
	// that is not indexable is checked only if it is named here.
	Paths []wip.Path
	// MaxObjects bounds the crawl. Each listing gets its turn, so one large
	// collection does not use it all up.
	MaxObjects int
	// Calls adds calls that the Host must all refuse. Those about preconditions
	// name no real operation. Those about arguments must, so a Host that is lax
	// about arguments runs some of them: use data that can be lost.
	Calls bool
}

// An Endpoint is a Host over HTTP.
type Endpoint struct {
	URL    string       // such as "http://localhost:8080/wip"
	Header http.Header  // added to every request
	Client *http.Client // may be nil; redirects are never followed
}

// Check checks the Host at an endpoint, its HTTP binding included. An error says
// that the check could not be finished, for one of the reasons that a
// client.Client gives; the Report then has what was found so far.
func Check(ctx context.Context, endpoint Endpoint, options Options) (Report, error) {
	c := newChecker(ctx, options)
	defer c.stop(nil)
	remote, err := newRemote(c, endpoint)
	if err != nil {
		return Report{}, err
	}
	c.host = remote
	if c.checkWorldspace() {
		remote.checkBinding()
		remote.checkEnvelopes()
	}
	return c.report()
}

// CheckHost is [Check] without HTTP, for a Host in the same process.
func CheckHost(ctx context.Context, host wip.Host, options Options) (Report, error) {
	c := newChecker(ctx, options)
	defer c.stop(nil)
	c.host = local{c, host}
	c.checkWorldspace()
	return c.report()
}

type checker struct {
	Options
	ctx  context.Context
	stop context.CancelCauseFunc
	host wip.Host // checks nothing that the checker goes on to judge

	visited    []visit
	refs       map[string]visit
	interfaces []listedInterface

	mu                  sync.Mutex
	breaches, unchecked findings
	requests, calls     int
	cutOff              bool // a call was on its way when the check was stopped
}

func newChecker(ctx context.Context, options Options) *checker {
	c := &checker{Options: options, refs: map[string]visit{}, breaches: findings{}, unchecked: findings{}}
	c.ctx, c.stop = context.WithCancelCause(ctx)
	if len(c.Paths) == 0 {
		c.Paths = []wip.Path{wip.Root}
	}
	if c.MaxObjects <= 0 {
		c.MaxObjects = DefaultMaxObjects
	}
	for _, path := range c.Paths {
		if err := path.Check(); err != nil {
			c.stop(fmt.Errorf("%s: %w", textview.Path(path), err))
		}
	}
	return c
}

// checkWorldspace reports whether there was one to check.
func (c *checker) checkWorldspace() bool {
	c.crawl()
	if len(c.visited) == 0 {
		return false
	}
	c.fetchInterfaces()
	c.checkDepths()
	c.checkAbsences()
	if c.Calls {
		c.checkCalls()
	}
	c.refetchInterfaces()
	return true
}

func (c *checker) report() (Report, error) {
	report := Report{
		Breaches: c.breaches.sorted(), Unchecked: c.unchecked.sorted(),
		Objects: len(c.visited), Requests: c.requests, Calls: c.calls,
	}
	for _, p := range c.interfaces {
		report.Interfaces = append(report.Interfaces, p.Interface)
	}
	slices.SortFunc(report.Interfaces, func(a, b wip.Interface) int {
		return cmp.Or(cmp.Compare(a.Reference.Scope, b.Reference.Scope), cmp.Compare(a.Reference.Name, b.Reference.Name))
	})
	err := context.Cause(c.ctx)
	if c.cutOff {
		err = fmt.Errorf("%w: %w", client.ErrOutcomeUnknown, err)
	}
	return report, err
}
