// Package logtest keeps the log of a Host for a test to read.
package logtest

import (
	"log/slog"
	"strings"
	"sync"

	"github.com/wipgo/wipgo/wiphost"
)

// A Log is safe for concurrent use. The zero value is empty.
type Log struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *Log) Write(b []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(b)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// Option makes a Host write to the Log.
func (l *Log) Option() wiphost.Option { return wiphost.Logger(slog.New(slog.NewTextHandler(l, nil))) }
