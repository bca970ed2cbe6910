package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/examples/internal/pgtest"
	"github.com/wipgo/wipgo/wip"
)

// BenchmarkWriters reports how many renames a second 16 writers make on
// PostgreSQL, over HTTP to another process. Each has a todo of its own, and
// observes it again only when an answer has no validator.
//
// If TODO_BASELINE names another build of this program, the two take turns, so
// that a noisy machine slows both alike, and their ratio is reported too.
func BenchmarkWriters(b *testing.B) {
	program := filepath.Join(b.TempDir(), "todo")
	output, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput()
	require.NoError(b, err, string(output))
	teams := []*writers{newWriters(b, program)}
	if baseline := os.Getenv("TODO_BASELINE"); baseline != "" {
		teams = append(teams, newWriters(b, baseline))
	}
	for b.Loop() {
		for _, team := range teams {
			team.takeTurn(b)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(teams[0].rate(), "writes/s")
	if len(teams) > 1 {
		b.ReportMetric(teams[1].rate(), "baseline-writes/s")
		b.ReportMetric(teams[0].rate()/teams[1].rate(), "ratio")
	}
}

// writers are the callers of one running program.
type writers struct {
	caller *caller
	paths  [16]wip.Path
	writes atomic.Int64
	spent  time.Duration
}

func newWriters(b *testing.B, program string) *writers {
	command := exec.Command(program, "-addr", "127.0.0.1:0", "-db", pgtest.Empty(b))
	command.Env = append(os.Environ(), editor.variable()+"="+testTokens[editor])
	stdout, err := command.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, command.Start())
	b.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	greeting, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(b, err)

	w := &writers{caller: dial(b, strings.TrimSpace(strings.TrimPrefix(greeting, "Serving todos at ")), editor)}
	for range 1000 { // or PostgreSQL would plan for a table of one page
		w.caller.add("Buy milk")
	}
	for i := range w.paths {
		w.paths[i] = w.caller.add("Water the plants")
	}
	return w
}

func (w *writers) takeTurn(b *testing.B) {
	began := time.Now()
	together(len(w.paths), func(i int) bool {
		var validator wip.Optional
		for time.Since(began) < 500*time.Millisecond {
			if !validator.Present {
				validator = w.caller.object(w.paths[i]).Validator
			}
			title := fmt.Sprint("Water the plants, day ", w.writes.Add(1))
			result, err := w.caller.send(w.paths[i], validator, "rename", args{"title": title})
			if !assert.NoError(b, err) {
				return false
			}
			validator = result.Validator
		}
		return true
	})
	w.spent += time.Since(began)
}

func (w *writers) rate() float64 { return float64(w.writes.Load()) / w.spent.Seconds() }
