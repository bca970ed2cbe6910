package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type args = map[string]any

// A fixture is a directory and the Host that serves it, with -write.
type fixture struct {
	testing.TB
	dir  string
	disk *disk
	host wip.Host
}

// newFixture serves a new directory. In files, a name that ends in "/" is a
// directory, and content that starts with "-> " is a symbolic link.
func newFixture(t testing.TB, files map[string]string) *fixture {
	s := serve(t, t.TempDir(), false)
	for name, content := range files {
		s.put(name, content)
	}
	return s
}

func serve(t testing.TB, dir string, hidden bool) *fixture {
	d, err := openDisk(dir, hidden)
	require.NoError(t, err)
	t.Cleanup(func() { d.root.Close() })
	host, err := newHost(d, true).As(nil)
	require.NoError(t, err)
	return &fixture{TB: t, dir: dir, disk: d, host: host}
}

// beforeMethods has fn run in each call, once the Host holds the Object's lock
// and has checked its validator.
func (s *fixture) beforeMethods(fn func(wiphost.Call)) {
	host := newHost(s.disk, true)
	host.Use(middleware.Authorize(func(_ context.Context, call wiphost.Call) (bool, error) {
		fn(call)
		return true, nil
	}))
	var err error
	s.host, err = host.As(nil)
	require.NoError(s, err)
}

func (s *fixture) onDisk(name string) string { return filepath.Join(s.dir, name) }

func (s *fixture) put(name, content string) {
	require.NoError(s, os.MkdirAll(filepath.Dir(s.onDisk(name)), 0o755))
	if target, ok := strings.CutPrefix(content, "-> "); ok {
		if err := os.Symlink(target, s.onDisk(name)); err != nil {
			s.Skip("no symbolic links here:", err)
		}
	} else if strings.HasSuffix(name, "/") {
		require.NoError(s, os.MkdirAll(s.onDisk(name), 0o755))
	} else {
		require.NoError(s, os.WriteFile(s.onDisk(name), []byte(content), 0o644))
	}
}

// fill makes n empty files in dir, and returns their entries in order. Most are
// hard links, which are much quicker to make.
func (s *fixture) fill(dir string, n int) []string {
	entries, original := make([]string, n), ""
	for i := range entries {
		name := fmt.Sprintf("%s/%06d", dir, i)
		if entries[i] = "/files/" + name; i%1000 == 0 {
			s.put(name, "")
			original = s.onDisk(name)
		} else {
			require.NoError(s, os.Link(original, s.onDisk(name)))
		}
	}
	return entries
}

func (s *fixture) content(name string) string {
	data, err := os.ReadFile(s.onDisk(name))
	require.NoError(s, err)
	return string(data)
}

func (s *fixture) namesOnDisk() (names []string) {
	entries, err := os.ReadDir(s.dir)
	require.NoError(s, err)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func (s *fixture) observe(path string, depth uint32) wip.Observation {
	seen, err := s.host.Observe(s.Context(), wip.Path(path), depth)
	require.NoError(s, err, path)
	return seen
}

func (s *fixture) validator(path string) wip.Optional { return s.observe(path, 0).Object.Validator }

func (s *fixture) children(path string) (names []string) {
	for _, c := range s.observe(path, 1).Children {
		names = append(names, c.Object.Name)
	}
	return names
}

var interfaceOf = map[string]string{
	"list": "fs.directory", "search": "fs.directory", "create": "fs.directory.write",
	"stat": "fs.file", "read": "fs.file", "read_text": "fs.file", "write": "fs.file.write", "remove": "fs.file.write",
}

func (s *fixture) send(path, operation string, arguments args, validator wip.Optional) (wip.Result, error) {
	raw, err := json.Marshal(arguments)
	if err != nil {
		return wip.Result{}, err
	}
	name := interfaceOf[operation]
	if operation == "get" { // directories and files both have one
		name = s.observe(path, 0).Object.Interfaces[0].Name
	}
	return s.host.CallOperation(s.Context(), wip.Call{
		Path: wip.Path(path), Validator: validator, Operation: operation, Arguments: raw,
		Interface: wip.Reference{Scope: "/files", Name: name},
	})
}

// failure returns the code that a call fails with, or "".
func (s *fixture) failure(path, operation string, arguments args) wip.Code {
	_, err := s.send(path, operation, arguments, wip.Optional{})
	return codeOf(err)
}

func codeOf(err error) wip.Code {
	if f, ok := errors.AsType[*wip.Failure](err); ok {
		return f.Code
	} else if err != nil {
		return wip.Code(err.Error())
	}
	return ""
}

func call[T any](s *fixture, path, operation string, arguments args) (result T) {
	answer, err := s.send(path, operation, arguments, wip.Optional{})
	require.NoError(s, err, "%s of %s", operation, path)
	require.NoError(s, json.Unmarshal(answer.Value, &result))
	return result
}

type union[T any] struct {
	Case  string `json:"$case"`
	Value T      `json:"value"`
}

// page returns the entries of one page of a list, or of a search if there is a pattern.
func (s *fixture) page(path string, arguments args) (entries []string, next string) {
	if arguments["pattern"] != nil {
		page := call[Matches](s, path, "search", arguments)
		for _, entry := range page.Items {
			entries = append(entries, string(entry))
		}
		return entries, page.NextCursor
	}
	page := call[Listing](s, path, "list", arguments)
	for _, item := range page.Items {
		entries = append(entries, string(item.Entry))
	}
	return entries, page.NextCursor
}

// all returns the entries of every page.
func (s *fixture) all(path string, arguments args) (entries []string) {
	for arguments = maps.Clone(arguments); ; {
		page, next := s.page(path, arguments)
		if entries = append(entries, page...); next == "" {
			return entries
		}
		require.NotEqual(s, arguments["cursor"], next, "paging must move on")
		arguments["cursor"] = next
	}
}

func entries(names ...string) (all []string) {
	for _, name := range names {
		all = append(all, "/files/"+name)
	}
	return all
}
