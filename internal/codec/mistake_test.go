package codec_test

import (
	"context"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

type (
	Node     struct{ Kids []Node }
	Chain    struct{ Next *Chain }
	Hen      struct{ Eggs map[string]Egg }
	Egg      struct{ Hen *Hen }
	Nest     []Nest
	Expr     interface{ expr() }
	Negation struct{ Of Expr }
	Moment   time.Time
	OnlyOut  struct{}
	OnlyIn   struct{}
)

func (Negation) expr()                       {}
func (OnlyOut) MarshalText() ([]byte, error) { return []byte("out"), nil }
func (*OnlyIn) UnmarshalText([]byte) error   { return nil }

func TestATypeThatCannotBePublishedIsASetUpError(t *testing.T) {
	type Other struct{ Name string }
	setup := servetest.With(registry.Options(declared.Options...), registry.Union[Expr](Negation{}))
	for name, c := range map[string]struct {
		value any
		says  []string
	}{
		"recursion by a slice":   {echo[Node](), []string{"args.V.Kids[]: Node contains itself (Node > []Node > Node)", "conversion", "wip.Path", "OmitFields"}},
		"recursion by a pointer": {echo[Chain](), []string{"args.V.Next: Chain contains itself"}},
		"mutual recursion":       {echo[Hen](), []string{"Hen > map[string]Egg > Egg > *Hen > Hen"}},
		"a recursive slice":      {echo[Nest](), []string{"Nest contains itself"}},
		"a recursive union":      {echo[Expr](), []string{"Expr contains itself"}},
		"a channel":              {echo[struct{ Done chan int }](), []string{"args.V.Done: a chan cannot be published", `json:"-"`}},
		"a function":             {echo[[]func()](), []string{"a func cannot be published"}},
		"a complex number":       {echo[complex128](), []string{"a complex128 cannot be published"}},
		"an unlisted interface":  {echo[io.Reader](), []string{"Reader has no listed implementations", "registry.Union"}},
		"a pointer as a key":     {echo[map[*int]int](), []string{"key cannot be a ptr"}},
		"nothing exported":       {echo[Moment](), []string{"Moment has no exported fields", "conversion"}},
		"an atomic":              {echo[*struct{ Hits atomic.Int64 }](), []string{"V.Hits: the Host cannot read a atomic.Int64", `json:"-"`}},
		"a sync.Map":             {echo[*struct{ Seen sync.Map }](), []string{"V.Seen: the Host cannot read a sync.Map"}},
		"text that is not read":  {echo[OnlyOut](), []string{"args.V: OnlyOut has MarshalText but no UnmarshalText"}},
		"text not written":       {echo[OnlyIn](), []string{"result: OnlyIn has UnmarshalText but no MarshalText"}},
		"ambiguous fields": {echo[struct {
			Base
			Other
		}](), []string{`Base.Name and Other.Name are both named "name"`}},
		"fields that meet in snake_case": {echo[struct{ UserID, UserId int }](), []string{`both named "user_id"`}},
		"a default of another type": {echo[struct {
			N uint8 `default:"300"`
		}](), []string{`V.N: the default "300" does not fit`}},
		"a default that is no case": {echo[struct {
			C *Color `default:"blue"`
		}](), []string{`the default "blue" does not fit`, `"red"`}},
		"a misspelt key": {echo[struct {
			N int `valdiate:"min=1"`
		}](), []string{`args.V.N: the tag's key "valdiate" is not read; spell it "validate"`}},
		"a misspelt json option": {echo[struct {
			N int `json:"n,omitEmpty"` //nolint:staticcheck // the mistake under test
		}](), []string{`"omitEmpty" does nothing; spell it "omitempty"`}},
		"string on a struct": {echo[struct {
			P Point `json:",string"` //nolint:staticcheck // the mistake under test
		}](), []string{`"string" does nothing to a Point`}},
		"embed on a map": {echo[struct {
			Rest map[string]any `json:",embed"` //nolint:staticcheck // the mistake under test
		}](), []string{`"embed" needs a plain struct`}},
		"a format": {echo[struct {
			At time.Time `json:",format:unix"`
		}](), []string{`"format:unix" does nothing`}},
		"an unknown wip tag": {echo[struct {
			N int `wip:"chlid"`
		}](), []string{`unknown tag`, `chlid`}},
	} {
		t.Run(name, func(t *testing.T) {
			mistakes := setup.Mistakes(t, c.value)
			for _, text := range c.says {
				assert.Contains(t, mistakes, text)
			}
		})
	}
}

func TestAConversionMendsWhatCannotBePublished(t *testing.T) {
	type result struct {
		Tree Node
		Hits atomic.Int64
		Done chan int `json:"-"`
	}
	value := &result{Tree: Node{Kids: []Node{{}, {}}}}
	value.Hits.Store(7)
	s := servetest.With(
		registry.Convert(func(_ context.Context, n Node) (int, error) { return len(n.Kids), nil }, nil),
		registry.Convert(func(_ context.Context, n *atomic.Int64) (int64, error) { return n.Load(), nil }, nil),
	).Serve(t, servetest.Give(value))
	assert.Equal(t, `{"tree":2,"hits":7}`, s.Result("give", `{}`))
}

func TestTheLogNamesAConversionThatFails(t *testing.T) {
	s := servetest.With(registry.Convert(nil, func(context.Context, string) (Node, error) { return Node{}, io.EOF })).
		Serve(t, &servetest.Taker[struct{ Root Node }]{})
	s.Failure(wip.CodeInternal, "take", `{"root":"a"}`)
	assert.Contains(t, s.Log.String(), "the conversion to Node: EOF")
}

type misshapen struct{}

func (misshapen) Add(a, b int) int                   { return a + b }
func (misshapen) Page() ([]int, int, error)          { return nil, 0, nil }
func (misshapen) Sum(...int)                         {}
func (misshapen) Late(Point, context.Context)        {}                //nolint:revive // the mistake under test
func (misshapen) Early() (error, int)                { return nil, 0 } //nolint:revive,staticcheck // the mistake under test
func (misshapen) At(time.Time)                       {}
func (misshapen) UserID()                            {}
func (misshapen) UserId()                            {}
func (misshapen) Sound(context.Context, Point) error { return nil }

func TestEveryMisshapenMethodIsReportedWithWhatWorks(t *testing.T) {
	mistakes := servetest.With().Mistakes(t, &misshapen{})
	wanted := []string{
		`misshapen.Add: it has 2 parameters and names for 0; take one struct, .* registry.Params\("Add", "a", "b"\)`,
		`misshapen.Page: it has 2 results and names for 0; return one struct, .* registry.Results\("Page", "a", "b"\)`,
		`misshapen.Sum: a variadic .* Sum\(args struct{ Items \[\]int }\)`,
		`misshapen.Late: the context must be the first parameter`,
		`misshapen.Early: the error must be the last result`,
		`misshapen.At: its Time travels as one value.* registry.Params\("At", "a"\)`,
		`misshapen.UserId: misshapen.UserID is also the operation "user_id"; use registry.Rename`,
	}
	for _, pattern := range wanted {
		assert.Regexp(t, pattern, mistakes)
	}
	assert.Equal(t, len(wanted), strings.Count(mistakes, "\n"))
}

type sealed interface {
	Open()
	seal()
}

type envelope struct{}

func (envelope) Open() {}
func (envelope) seal() {}

func TestAnUnexportedMethodOfAnInterfaceMustBeLeftOutAloud(t *testing.T) {
	setup := servetest.Setup{Prototype: (*sealed)(nil)}
	assert.Contains(t, setup.Mistakes(t, &envelope{}), `registry.Omit("seal")`)
	setup.Options = []registry.Option{registry.Omit("seal")}
	assert.Equal(t, []string{"open"}, setup.Serve(t, &envelope{}).Operations())
}
