package clientgen

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/compat"
	"github.com/wipgo/wipgo/wip/textview"
)

// Write puts the client in dir, which it creates if need be. It writes nothing
// if that would replace a file that it did not write.
func (c *Client) Write(dir string) error {
	stale, err := c.staleFiles(dir)
	if err != nil {
		return err
	}
	for _, f := range stale {
		path := filepath.Join(dir, f.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(f.content), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// A Report says how the client in a directory differs from a new one.
type Report struct {
	Stale []string // the files that are missing or would change
	// Broken has a line for each operation that the client in the directory can
	// no longer call, because it is gone or has changed incompatibly.
	Broken []string
}

// Check compares the client with the one that was written to dir.
func (c *Client) Check(dir string) (Report, error) {
	var report Report
	stale, err := c.staleFiles(dir)
	if err != nil || len(stale) == 0 {
		return report, err
	}
	for _, f := range stale {
		report.Stale = append(report.Stale, filepath.Join(dir, f.name))
	}
	path := filepath.Join(dir, snapshotFile)
	text, err := readText(path)
	if err != nil {
		return report, fmt.Errorf("%s has no whole client: %w", dir, err)
	}
	before, err := decodeSnapshot(text)
	if err != nil {
		return report, fmt.Errorf("%s is damaged: %w", path, err)
	}
	for _, was := range before {
		report.Broken = append(report.Broken, c.brokenOperations(was)...)
	}
	return report, nil
}

// brokenOperations finds the Interface as a generated client does at each call:
// by its whole reference, or else by its name.
func (c *Client) brokenOperations(was Interface) (broken []string) {
	i := slices.IndexFunc(c.interfaces, func(is Interface) bool { return is.Reference == was.Reference })
	if i < 0 {
		i = slices.IndexFunc(c.interfaces, func(is Interface) bool { return is.Reference.Name == was.Reference.Name })
	}
	if i < 0 {
		return []string{textview.Reference(was.Reference) + " is gone"}
	}
	now := c.interfaces[i].Descriptor
	for _, op := range was.Descriptor.Operations {
		name := textview.OperationName(was.Reference, op.Name)
		switch {
		case now.Operation(op.Name) == nil:
			broken = append(broken, name+" is gone")
		case !compat.Operation(was.Descriptor, now, op.Name):
			broken = append(broken, name+" has another signature")
		}
	}
	return broken
}

func (c *Client) staleFiles(dir string) (stale []file, _ error) {
	for _, f := range c.files {
		path := filepath.Join(dir, f.name)
		present, err := readText(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if present != "" && !strings.Contains(present, marker) {
			return nil, fmt.Errorf("%s was not written by wip client; move it away, or choose another directory", path)
		}
		if present != f.content {
			stale = append(stale, f)
		}
	}
	return stale, nil
}

// readText undoes what Git or an editor on Windows may have done to a file.
func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	return withUnixLines(strings.TrimPrefix(string(data), "\ufeff")), err
}

func withUnixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
