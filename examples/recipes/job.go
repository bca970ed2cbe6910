package recipes

import (
	"context"
	"crypto/rand"
	"log/slog"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type job struct {
	State  string // running, done, failed or canceled
	Done   int    `wip:"volatile"`
	cancel context.CancelFunc
}

func (j *job) Cancel() {
	if j.State == "running" {
		j.State = "canceled"
		j.cancel()
	}
}

type jobs struct {
	All  map[string]*job `wip:"children"`
	host *wiphost.Host   `wip:"volatile"`
	work func(ctx context.Context, report func(done int)) error
}

func (s *jobs) Start(ctx context.Context) wip.Path {
	// Not from ctx, which ends with this call and holds the Host's lock.
	running, cancel := context.WithCancel(context.Background())
	j, name := &job{State: "running", cancel: cancel}, rand.Text()
	s.All[name] = j
	path := tree.Path(ctx).Child(name)
	go func() {
		defer cancel()
		err := s.work(running, func(done int) { s.update(path, func() { j.Done = done }) })
		s.update(path, func() { j.finish(err) })
	}()
	return path
}

func (s *jobs) update(path wip.Path, change func()) {
	err := s.host.Update(context.Background(), func(context.Context) error { change(); return nil }, path)
	if err != nil {
		slog.Error("updating a job", "path", path, "error", err)
	}
}

func (j *job) finish(err error) {
	switch {
	case j.State != "running":
	case err != nil:
		j.State = "failed"
	default:
		j.State = "done"
	}
}

// LongJob publishes runs of work, which reports its progress and stops when its context ends.
func LongJob(work func(ctx context.Context, report func(done int)) error) *wiphost.Host {
	host := wiphost.New()
	host.Expose("/jobs", &jobs{All: map[string]*job{}, host: host, work: work})
	return host
}
