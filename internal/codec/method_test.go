package codec_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type forms struct{ calls int }

func (f *forms) Bare()                                              { f.calls++ }
func (f *forms) OnlyError() error                                   { return nil }
func (f *forms) OnlyContext(ctx context.Context) wip.Path           { return tree.Path(ctx) }
func (f *forms) ByValue(p Point) int                                { return p.X - p.Y }
func (f *forms) ByPointer(_ context.Context, p *Point) (int, error) { return p.X - p.Y, nil }
func (f *forms) Anything() any                                      { return nil }

func (f *forms) Positional(_ context.Context, from int, stepSize *int, shape Shape) (int, *string, Shape, error) {
	if stepSize != nil {
		return from + *stepSize, new("stepped"), shape, nil
	}
	return from, nil, shape, nil
}

func TestEveryFormOfMethod(t *testing.T) {
	value := &forms{}
	s := servetest.With(
		registry.Union[Shape](Dot{}),
		registry.Params("Positional", "from", "stepSize", "shape"), registry.Results("Positional", "to", "note", "shape"),
	).Serve(t, value)
	const positional = "(from: integer, step_size?: integer, shape: Shape<union dot>) {to: integer, note?: string, shape: Shape<union dot>}"
	for _, c := range []struct{ operation, signature, arguments, result string }{
		{"bare", "() unit", `{}`, `null`},
		{"only_error", "() unit", `{}`, `null`},
		{"only_context", "() entry", `{}`, `"/it"`},
		{"anything", "() json", `{}`, `null`},
		{"by_value", "(x: integer, y: integer) integer", `{"y":2,"x":5}`, `3`},
		{"by_pointer", "(x: integer, y: integer) integer", `{"y":2,"x":5}`, `3`},
		{"positional", positional, `{"from":1,"shape":{"$case":"dot"}}`, `{"to":1,"shape":{"$case":"dot"}}`},
		{"positional", positional, `{"from":1,"step_size":2,"shape":{"$case":"dot"}}`, `{"to":3,"note":"stepped","shape":{"$case":"dot"}}`},
	} {
		assert.Equal(t, c.signature, s.Signature(c.operation))
		assert.Equal(t, c.result, s.Result(c.operation, c.arguments))
	}
	s.Failure(wip.CodeInvalidArguments, "bare", `{"x":1}`)
	assert.Equal(t, 1, value.calls)
}

type getter[Args, Result, Item any] struct{}

func (getter[Args, Result, Item]) Get(context.Context, Args) (result Result, err error) {
	return result, errors.ErrUnsupported
}
func (getter[Args, Result, Item]) List() []Item { return nil }

func TestPointersDoNotChangeTheDescriptor(t *testing.T) {
	assert.Equal(t,
		declared.Serve(t, &getter[Point, Audit, Audit]{}).Descriptor,
		declared.Serve(t, &getter[*Point, *Audit, *Audit]{}).Descriptor)
}

type (
	locked        struct{ sync.Mutex }
	deeplyLocked  struct{ rwLocked }
	rwLocked      struct{ *sync.RWMutex }
	lockedByOther struct{ sync.Locker }
	door          struct{ sync.Mutex }
)

func (*locked) Work()        {}
func (*deeplyLocked) Work()  {}
func (*lockedByOther) Work() {}
func (*door) Lock(Point)     {}

func TestAnEmbeddedLockGivesNoOperations(t *testing.T) {
	for _, value := range []any{&locked{}, &deeplyLocked{}, &lockedByOther{}} {
		assert.Equal(t, []string{"work"}, declared.Serve(t, value).Operations(), "%T", value)
	}
	assert.Equal(t, []string{"lock"}, declared.Serve(t, &door{}).Operations(), "its own Lock is no mutex's")
}

type (
	Finisher interface{ Finish() }
	Task     struct{ Done bool }
	sloppy   struct{}
)

func (t *Task) Finish()    { t.Done = true }
func (sloppy) Finish(bool) {}

func TestAValueMustImplementItsInterface(t *testing.T) {
	setup := servetest.Setup{Prototype: (*Finisher)(nil)}
	assert.Contains(t, setup.Mistakes(t, Task{}), "only the pointer *Task implements Finisher")
	assert.Contains(t, setup.Mistakes(t, &Point{}), "does not implement Finisher; add the method Finish")
	assert.Contains(t, setup.Mistakes(t, &sloppy{}), "its Finish is func(bool), and must be func()")
	assert.Contains(t, servetest.With().Mistakes(t, Task{}), "pass a pointer")
}

func TestChildrenThatAreCopiesCannotBeWritten(t *testing.T) {
	type board struct {
		Tasks map[string]Task `wip:"children"`
	}
	mounted := func(options ...registry.Option) error {
		host := wiphost.New()
		host.Mount("/board", &board{}, tree.For[Task](host.Register("/", "task", (*Finisher)(nil), options...)))
		_, err := host.As(nil)
		return err
	}
	require.ErrorContains(t, mounted(), "map[string]*Task")
	require.NoError(t, mounted(registry.ReadOnly("Finish")))

	host := wiphost.New()
	require.ErrorContains(t, host.Expose("/board", &struct{ Tasks map[string]Task }{}).Err(), "map[string]*Task")
}

type shelf struct{}

func (shelf) WIPChild(_ context.Context, name string) (any, error) {
	return map[string]*Task{"there": {}}[name], nil
}

func TestALookupThatReturnsANilPointerFindsNothing(t *testing.T) {
	host := wiphost.New()
	host.Mount("/shelf", &shelf{}, tree.For[Task](host.Register("/", "task", (*Finisher)(nil))))
	local, err := host.As(nil)
	require.NoError(t, err)
	for path, want := range map[wip.Path]error{"/shelf/there": nil, "/shelf/gone": &wip.Failure{Code: wip.CodeNotFound}} {
		_, observed := local.Observe(t.Context(), path, 0)
		_, called := local.CallOperation(t.Context(), wip.Call{
			Path: path, Interface: wip.Reference{Scope: "/", Name: "task"}, Operation: "finish", Arguments: []byte(`{}`),
		})
		for _, err := range []error{observed, called} {
			if failure, ok := errors.AsType[*wip.Failure](err); ok {
				err = &wip.Failure{Code: failure.Code}
			}
			assert.Equal(t, want, err, path)
		}
	}
}

type (
	appError  struct{ Detail string }
	errno     int
	concrete  struct{}
	numbering struct{}
)

func (e *appError) Error() string { return e.Detail }
func (errno) Error() string       { return "errno" }

func (concrete) Work() (int, *appError) { return 1, nil }
func (concrete) Fail() *appError        { return &appError{"password=hunter2"} }
func (concrete) Forget() error          { return (*appError)(nil) }
func (numbering) Fail() errno           { return 1 }

func TestALastResultOfAnyErrorTypeIsTheError(t *testing.T) {
	s := servetest.With().Serve(t, concrete{})
	assert.Equal(t, "1", s.Result("work", `{}`))
	assert.NotContains(t, s.Failure(wip.CodeOperationOutcomeUnknown, "fail", `{}`), "hunter2")
	s.Failure(wip.CodeOperationOutcomeUnknown, "forget", `{}`)
	assert.Contains(t, s.Log.String(), "hunter2")
	assert.Contains(t, s.Log.String(), "a nil *codec_test.appError was returned")

	assert.Contains(t, servetest.With().Mistakes(t, numbering{}), "its errno is an error that cannot be nil")
}
