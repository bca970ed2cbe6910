package interfaces_test

import (
	"errors"
	"reflect"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

type (
	counting interface{ Count() int }
	topping  interface {
		counting
		Top() (*coin, error)
	}
	flying interface{ Fly() }
)

type (
	till struct{}
	coin struct{ Cents int }
)

func (*till) Count() int          { return 0 }
func (*till) Top() (*coin, error) { return new(coin), nil }

// A testRegistry takes options as a Host does.
type testRegistry struct{ *interfaces.Registry }

func (r testRegistry) Register(scope, name string, prototype any, options ...registry.Option) *interfaces.Handle {
	return r.Registry.Register(scope, name, prototype, registry.Options(options...))
}

func newRegistry(t *testing.T) testRegistry {
	t.Helper()
	r, err := interfaces.New(registry.Options(), func(def *interfaces.Definition) error {
		if def.Name == "refused" {
			return errors.New("not admitted")
		}
		return nil
	})
	require.NoError(t, err)
	return testRegistry{r}
}

func TestRegisterRefusesWhatIsNoInterface(t *testing.T) {
	r := newRegistry(t)
	for want, i := range map[string]*interfaces.Handle{
		"its Go type is missing":        r.Register("/", "a", counting(nil)),
		"have pointer receivers":        r.Register("/", "a", till{}),
		"coin has no exported methods":  r.Register("/", "a", &coin{}),
		"till has no exported methods":  r.Register("/", "a", new(&till{})),
		"its name must be UTF-8":        r.Register("/", "\xff", (*counting)(nil)),
		"and not empty":                 r.Register("/", "", (*counting)(nil)),
		`a pattern such as "/repos/*"`:  r.Register("/a/", "a", (*counting)(nil)),
		`use a path such as "/", a pat`: r.Register("", "a", (*counting)(nil)),
		"not admitted":                  r.Register("/", "refused", (*counting)(nil)),
	} {
		assert.ErrorContains(t, i.Err(), want)
		assert.Nil(t, i.Definition())
	}
	assert.Empty(t, r.All())
}

func TestNamesCollideWhereOneObjectCouldBeBothScopes(t *testing.T) {
	for _, c := range []struct {
		a, b    string
		collide bool
	}{
		{"/a", "/a", true}, {"/a", "/a/b", false}, {"/", "/*", false}, {"/a", "/A", false},
		{"/a/*", "/a/b", true}, {"/a/*", "/b/b", false}, {"/a/*", "/a/b/c", false}, {"/a/*", "/a", false},
		{"/a/*", "/*/b", true}, {"/a/*", "/b/*", false}, {"/*", "/*/*", false}, {"/a*", "/ab", false},
		{registry.Self, "/a", true}, {registry.Self, "/*", true}, {registry.Self, registry.Self, true},
	} {
		for _, scopes := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			r := newRegistry(t)
			first := r.Register(scopes[0], "x", (*counting)(nil))
			require.NoError(t, first.Err())
			require.NoError(t, r.Register(scopes[1], "y", (*counting)(nil)).Err())
			if err := r.Register(scopes[1], "x", (*counting)(nil)).Err(); !c.collide {
				assert.NoError(t, err, scopes)
			} else if assert.ErrorContains(t, err, "collides with "+first.String(), scopes) {
				first.Remove()
				assert.NoError(t, r.Register(scopes[1], "x", (*counting)(nil)).Err(), scopes)
			}
		}
	}
}

func TestAnObjectListsAnInterfaceUnderItsScopeObject(t *testing.T) {
	for _, c := range []struct {
		scope    string
		path, at wip.Path
		reaches  bool
	}{
		{"/", "/a/b", "/", true},
		{"/a", "/a/b", "/a", true},
		{"/a", "/ab", "", false},
		{"/a/*", "/a/b/c", "/a/b", true},
		{"/a/*", "/a", "", true},
		{"/a/*", "/", "", true},
		{"/a/*", "/b", "", false},
		{"/*/b/*", "/x/b/y", "/x/b/y", true},
		{"/*/b/*", "/x/c/y", "", false},
		{registry.Self, "/a/b", "/a/b", true},
	} {
		r := newRegistry(t)
		i := r.Register(c.scope, "x", (*counting)(nil))
		assert.Equal(t, c.reaches, i.Reaches(c.path), c)
		ref, ok := i.At(c.path)
		if assert.Equal(t, c.at != "", ok, c) && ok {
			assert.Equal(t, wip.Reference{Scope: c.at, Name: "x"}, ref)
			assert.Same(t, i, r.Find(ref))
		}
		if c.at != c.path {
			assert.Nil(t, r.Find(wip.Reference{Scope: c.path, Name: "x"}), c)
		}
	}
}

func TestEndScopeEndsLiteralInterfacesThatAreNotKept(t *testing.T) {
	r := newRegistry(t)
	register := func(scope, name string) *interfaces.Handle { return r.Register(scope, name, (*counting)(nil)) }
	ended, kept, below, pattern := register("/a", "ended"), register("/a", "kept"), register("/a/b", "below"), register("/*", "pattern")
	r.EndScope("/a", []*interfaces.Handle{kept})
	r.EndScope("/*", nil)
	assert.Nil(t, ended.Definition())
	assert.Equal(t, []*interfaces.Handle{pattern, kept, below}, r.All())

	successor := register("/a", "ended")
	ended.Remove()
	assert.Same(t, successor, r.Find(wip.Reference{Scope: "/a", Name: "ended"}), "an old handle must not end its successor")
}

func TestReplaceNeedsAMutableInterfaceThatEveryUserImplements(t *testing.T) {
	r := newRegistry(t)
	require.ErrorContains(t, r.Register("/", "fixed", (*counting)(nil)).Replace((*topping)(nil), registry.Options(registry.Mutable())), "registry.Mutable()")

	i := r.Register("/", "x", (*counting)(nil), registry.Mutable())
	release, err := i.AddPublisher(interfaces.Publisher{Type: reflect.TypeFor[*till]()})
	require.NoError(t, err)
	first := i.Definition()
	require.ErrorContains(t, i.Replace((*flying)(nil), registry.Options(registry.Mutable())), "*till does not implement flying")
	require.ErrorContains(t, i.Replace((*topping)(nil), registry.Options(registry.Mutable(), registry.Omit("Typo"))), "no method")
	assert.Same(t, first, i.Definition())

	require.NoError(t, i.Replace((*topping)(nil), registry.Options(registry.Mutable())))
	assert.True(t, i.Definition().Mutable)
	assert.Len(t, i.Definition().Operations, 2)
	assert.Len(t, first.Operations, 1, "a call under way keeps its Definition")

	release()
	require.NoError(t, i.Replace((*flying)(nil), registry.Options(registry.Mutable())))
	i.Remove()
	require.ErrorContains(t, i.Replace((*flying)(nil), registry.Options(registry.Mutable())), "has ended")
}

func TestTheValidatorFollowsTheDescriptorThatACallerSees(t *testing.T) {
	define := func(options ...registry.Option) *interfaces.Definition {
		return newRegistry(t).Register("/", "x", (*topping)(nil), options...).Definition()
	}
	whole := define().View(nil)
	assert.Equal(t, whole.Validator, define().View(nil).Validator)
	assert.NotEqual(t, whole.Validator, define(registry.Doc("Other.")).View(nil).Validator)

	partial := define().View([]byte{0, 1})
	assert.NotEqual(t, whole.Validator, partial.Validator)
	assert.Equal(t, define(registry.Omit("Top")).View(nil).JSON, partial.JSON)
	assert.NotContains(t, string(partial.JSON), "Coin")
}

func TestOneOfManyRegistrationsWinsAName(t *testing.T) {
	r := newRegistry(t)
	var wg sync.WaitGroup
	for n := range 16 {
		wg.Go(func() {
			r.Register([]string{"/a/b", "/a/*", "/*/b"}[n%3], "x", (*counting)(nil))
			assert.NotNil(t, r.Find(wip.Reference{Scope: "/a/b", Name: "x"}))
		})
	}
	wg.Wait()
	assert.Len(t, r.All(), 1)
}
