package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

// beside times a job through the Host in this process, and the command that
// does the same. The command's time includes starting it.
func beside(b *testing.B, name string, job func(), command ...string) {
	b.Run(name+"/host", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			job()
		}
	})
	b.Run(name+"/"+command[0], func(b *testing.B) {
		if _, err := exec.LookPath(command[0]); err != nil {
			b.Skip(err)
		}
		b.Setenv("LC_ALL", "C")
		for b.Loop() {
			require.NoError(b, exec.Command(command[0], command[1:]...).Run())
		}
	})
}

// drain asks for every page and decodes none, so that only the Host is timed.
func (s *fixture) drain(path, operation string, arguments args) {
	for arguments["cursor"] = ""; ; {
		result, err := s.send(path, operation, arguments, wip.Optional{})
		require.NoError(s, err)
		_, next, more := strings.Cut(string(result.Value), `"next_cursor":"`)
		if !more {
			return
		}
		arguments["cursor"] = strings.TrimSuffix(next, `"}`)
	}
}

func BenchmarkList(b *testing.B) {
	for _, size := range []int{20, 1000, 10_000, 100_000} {
		s := newFixture(b, nil)
		s.fill("d", size)
		beside(b, fmt.Sprint(size), func() { s.drain("/files/d", "list", args{}) }, "ls", "-ln", s.onDisk("d"))
	}
}

func BenchmarkSearch(b *testing.B) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(b, err)
	s := serve(b, filepath.Join(strings.TrimSpace(string(goroot)), "src"), false)
	for _, c := range []struct{ name, dir, pattern string }{
		{"small", "/net/http", "*_test.go"}, {"few", "", "*.md"}, {"many", "", "*.go"},
	} {
		beside(b, c.name, func() { s.drain("/files"+c.dir, "search", args{"pattern": c.pattern}) }, "find", s.dir+c.dir, "-name", c.pattern)
	}
	s = newFixture(b, nil)
	s.fill("d", 100_000)
	beside(b, "wide", func() { s.drain("/files", "search", args{"pattern": "*1*"}) }, "find", s.dir, "-name", "*1*")
}

func BenchmarkLookup(b *testing.B) {
	s := newFixture(b, nil)
	require.NoError(b, s.disk.root.MkdirAll(strings.Repeat("d/", 1000), 0o755))
	for _, depth := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(depth), func(b *testing.B) {
			for b.Loop() {
				s.observe("/files"+strings.Repeat("/d", depth), 0)
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	const line, length = "One line of text, and 日本語.\n", 1 << 20
	for _, size := range []int{1 << 10, 64 << 20} {
		s := newFixture(b, map[string]string{"a/b/f": strings.Repeat(line, size/len(line))})
		for _, operation := range []string{"read", "read_text"} {
			beside(b, fmt.Sprint(operation, "/", size), func() {
				for offset := 0; offset < size; offset += length {
					require.Empty(b, s.failure("/files/a/b/f", operation, args{"offset": offset, "length": length}))
				}
			}, "cat", s.onDisk("a/b/f"))
		}
	}
}
