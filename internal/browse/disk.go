package browse

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wipgo/wipgo/wip"
)

// expiry is how long a snapshot on disk counts.
const expiry = 12 * time.Hour

// NewDiskMemory returns a Memory that outlasts the process, in which a write
// uses a snapshot up. It lies in a private directory below root, named by a digest
// of owner, which may therefore hold credentials. The first failure to write
// goes to warn; with an empty root, every write fails.
func NewDiskMemory(root string, owner []string, warn func(error)) Memory {
	return &diskMemory{root: root, dir: filepath.Join(root, fileName(digestOf(owner...))), warn: warn}
}

// A diskMemory has a file for each path, which is replaced in one step, so
// commands that run at once need no lock.
type diskMemory struct {
	root, dir     string
	warn          func(error)
	swept, warned sync.Once
}

func fileName(d digest) string { return fmt.Sprintf("%016x", uint64(d)) }

func (m *diskMemory) file(path wip.Path) string {
	return filepath.Join(m.dir, fileName(digestOf(string(path))))
}

func (m *diskMemory) load(path wip.Path) (snapshot, presence) {
	file := m.file(path)
	info, err := os.Stat(file)
	if m.root == "" || err != nil || time.Since(info.ModTime()) > expiry {
		return snapshot{}, unseen
	}
	var s snapshot
	text, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(text, &s) != nil {
		return snapshot{}, forgotten
	}
	return s, remembered
}

func (m *diskMemory) store(path wip.Path, s snapshot) {
	if m.root == "" {
		m.report(errors.New("there is no cache directory"))
		return
	}
	m.swept.Do(m.sweep)
	m.report(m.write(m.file(path), s))
}

func (m *diskMemory) write(file string, s snapshot) error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	// Replacing a file makes some file systems flush it, which a table would pay for each row.
	if old, _ := os.ReadFile(file); bytes.Equal(old, text) {
		return os.Chtimes(file, time.Time{}, time.Now())
	}
	if err := os.MkdirAll(m.dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(m.dir, "draft")
	if err != nil {
		return err
	}
	_, err = draft.Write(text)
	if err := errors.Join(err, draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), file)
}

func (m *diskMemory) wrote(w write) {
	if _, found := m.load(w.path); found != unseen {
		m.report(os.RemoveAll(m.file(w.path)))
	}
}

func (m *diskMemory) report(err error) {
	if err != nil {
		m.warned.Do(func() { m.warn(err) })
	}
}

// sweep removes what has expired, at most once an hour among all processes, so
// that a command does not pay for the number of other terminals and snapshots.
func (m *diskMemory) sweep() {
	stamp := filepath.Join(m.root, "swept")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < time.Hour {
		return
	}
	// Failures are ignored: what is left is expired all the same, and is tried again later.
	_ = os.MkdirAll(m.root, 0o700)
	_ = os.WriteFile(stamp, []byte("\n"), 0o600)
	owners, _ := os.ReadDir(m.root)
	for _, owner := range owners {
		if !owner.IsDir() {
			continue
		}
		dir := filepath.Join(m.root, owner.Name())
		abandoned := expired(owner) // asked first, since removing a file counts as a change
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if expired(file) {
				_ = os.Remove(filepath.Join(dir, file.Name()))
			}
		}
		if abandoned {
			_ = os.Remove(dir)
		}
	}
}

func expired(entry os.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > expiry
}
