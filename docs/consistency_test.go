package docs_test

import (
	"context"
	"fmt"
	"log"
	"sync"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type Export struct {
	Format   string // compared
	Progress int    `wip:"volatile"` // published, and never makes a call stale
	Canceled bool
}

func (e *Export) Cancel() { e.Canceled = true }

type Queue struct {
	mu   sync.Mutex
	jobs map[string]*Export
}

func (q *Queue) WIPChild(_ context.Context, name string) (any, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.jobs[name], nil
}

type Purse struct{ Cents int }

func (p *Purse) Pay(args struct{ Cents int }) error {
	if args.Cents > p.Cents {
		return wip.InvalidArguments("only %d cents are left", p.Cents) // before any change
	}
	p.Cents -= args.Cents
	return nil
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func observe(host *wiphost.Host, path wip.Path) *client.Object {
	view, err := host.As(nil)
	check(err)
	object, err := client.New(view).Observe(context.Background(), path, 0)
	check(err)
	return object
}

func Example_ownLock() {
	ctx, host, export := context.Background(), wiphost.New(), &Export{Format: "csv"}
	exports := host.Register("/", "export", export)

	lock := tree.OwnLock()
	host.Mount("/export", export, exports, lock)

	seen := observe(host, "/export")
	err := lock.Update(ctx, func(context.Context) error {
		export.Progress = 40
		return nil
	})
	check(err)
	fmt.Println(seen.Call(ctx, "cancel", nil, nil), export.Canceled)
	// Output: <nil> true
}

func Example_valueWithItsOwnMutex() {
	host, job := wiphost.New(), &Export{}
	host.Mount("/queue", &Queue{jobs: map[string]*Export{"a": job}}, tree.For[*Export](host.Register("/", "export", job)))
	fmt.Println(observe(host, "/queue/a").Call(context.Background(), "cancel", nil, nil), job.Canceled)
	// Output: <nil> true
}

func Example_refusal() {
	host := wiphost.New()
	host.Expose("/purse", &Purse{Cents: 5})
	fmt.Println(observe(host, "/purse").Call(context.Background(), "pay", `{"cents":9}`, nil))
	// Output: invalid_arguments: only 5 cents are left
}
