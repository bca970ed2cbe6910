package codec_test

import (
	"fmt"
	"io"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

type failing struct{ err error }

func (f *failing) Write() error { return fmt.Errorf("wrapped: %w", f.err) }
func (f *failing) Read() error  { return f.err }
func (f *failing) Touch()       {}

func TestAFailureIsDeclaredOnceForEveryWrite(t *testing.T) {
	value := &failing{}
	s := servetest.With(
		registry.WritesFail("conflict", fs.ErrExist),
		registry.WritesFailWith[*appError]("rejected"),
		registry.WritesFailIf("gone", func(err error) bool { return err.Error() == "wrapped: EOF" }),
		registry.FailsIf("Write", "conflict", func(err error) bool { return err.Error() == "wrapped: short write" }),
		registry.ReadOnly("Read"),
	).Serve(t, value)
	assert.Equal(t, "() <union ok | conflict | rejected(AppError{detail: string}) | gone>", s.Signature("write"))
	assert.Equal(t, "() unit", s.Signature("read"))
	assert.Equal(t, "() unit", s.Signature("touch"))
	for err, want := range map[error]string{
		fs.ErrExist:      `{"$case":"conflict"}`,
		io.ErrShortWrite: `{"$case":"conflict"}`,
		&appError{"no"}:  `{"$case":"rejected","value":{"detail":"no"}}`,
		io.EOF:           `{"$case":"gone"}`,
	} {
		value.err = err
		assert.Equal(t, want, s.Result("write", `{}`))
		s.Failure(wip.CodeInternal, "read", `{}`)
	}
	value.err = fs.ErrClosed
	s.Failure(wip.CodeOperationOutcomeUnknown, "write", `{}`)

	assert.Contains(t, servetest.With(registry.WritesFailIf("conflict", nil)).Mistakes(t, value), "is nil")
}
