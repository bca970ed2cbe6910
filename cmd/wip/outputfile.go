package main

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// An outputFile is where --output writes. A regular file is written under another
// name and then renamed, so a failure leaves neither half a result nor a damaged file.
type outputFile struct {
	io.Writer
	file   *os.File // nil for standard output
	target string   // what file is renamed to; "" for a device or a pipe
}

func createOutput(name string, stdout io.Writer) (*outputFile, error) {
	if name == "-" {
		if isTerminal(stdout) {
			return nil, errors.New("raw bytes could drive the terminal; redirect them, or name a file")
		}
		return &outputFile{Writer: stdout}, nil
	}
	mode := os.FileMode(0o666)
	info, err := os.Stat(name)
	exists := err == nil
	if exists {
		file, err := os.OpenFile(name, os.O_WRONLY, 0) // a rename would not ask whether it may be written
		if err != nil || !info.Mode().IsRegular() {
			return &outputFile{Writer: file, file: file}, err
		}
		if err := file.Close(); err != nil {
			return nil, err
		}
		mode = info.Mode().Perm()
		if name, err = filepath.EvalSymlinks(name); err != nil {
			return nil, err
		}
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(name), ".wip-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if problem, ok := errors.AsType[*os.PathError](err); ok {
		problem.Path = name
	}
	if err == nil && exists {
		_ = draft.Chmod(mode) // past the umask; a file system without modes refuses
	}
	return &outputFile{Writer: draft, file: draft, target: name}, err
}

func (o *outputFile) commit() error {
	if o.target == "" {
		return nil
	}
	if err := errors.Join(o.file.Sync(), o.file.Close()); err != nil {
		return err
	}
	return os.Rename(o.file.Name(), o.target)
}

// discard removes what has not been committed.
func (o *outputFile) discard() {
	if o.file != nil {
		_ = o.file.Close() // commit may have closed it
	}
	if o.target != "" {
		_ = os.Remove(o.file.Name()) // and renamed it
	}
}
