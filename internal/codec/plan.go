package codec

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// A plan is a compiled Go type.
type plan struct {
	typ     mem.Type
	encode  func(ctx context.Context, b []byte, p mem.Ptr) ([]byte, error)
	decode  func(d *decoder, p mem.Ptr) error
	broken  bool  // it has a mistake, and must not run
	cause   error // the first such mistake
	hasGaps bool  // a lenient compiler has left out a field in or below it

	// On the wire it is its stand-in, if it has one, and otherwise of this kind.
	standIn  *plan
	kind     wip.Kind
	declared bool   // it has a name in the Descriptor
	doc      string // of the declaration
	form     string // what a string of this type looks like

	fields    []field   // record
	cases     []variant // enum, union
	key, elem *plan     // list: elem, and key if the Go type is a map

	foreign *foreignPlan // in place of those three, if a Foreign describes it
	omitted string       // a field that the Foreign keeps off the wire, or ""

	// pick returns a union value's case, or nil, and the address of its payload.
	pick func(p mem.Ptr) (*variant, mem.Ptr)

	// absent reports a nil or invalid value. A nullable type makes a field optional.
	absent   func(p mem.Ptr) bool
	nullable bool

	// A pointer, an optional wrapper and a Patch hold one value of the plan inner.
	// open returns that value's address, or false if there is none.
	inner *plan
	open  func(p mem.Ptr) (mem.Ptr, bool)

	// onlyIfSent says that the rules are inner's alone, and none applies without a value.
	onlyIfSent bool

	// rebuild returns the same kind of plan around another inner or elem.
	rebuild func(*plan) *plan

	// opaque says that encoding/json or the type's own methods write its parts.
	opaque bool
	// decimal says that it is a number of a library's own type, which rules judge by its value.
	decimal bool
}

// wire returns the plan that gives p its form on the wire.
func (p *plan) wire() *plan {
	for p.standIn != nil {
		p = p.standIn
	}
	return p
}

// A decoder is the state of reading one value.
type decoder struct {
	*jsonio.Reader
	ctx    context.Context
	budget int // bytes of Go values that may still be made
}

// A small input can stand for large Go values, as in a list of empty records.
// Decoding stops at growth times the input, but not below minBudget.
const (
	growth    = 64
	minBudget = 16 << 20
)

func (d *decoder) spend(size uintptr) error {
	d.budget -= int(size)
	if d.budget < 0 {
		return wip.ResourceLimitExceeded("the arguments would take over %d times their size in memory", growth)
	}
	return nil
}

// within decodes from r, in place of the decoder's own Reader.
func (d *decoder) within(r *jsonio.Reader, pl *plan, p mem.Ptr) error {
	outer := d.Reader
	d.Reader = r
	err := pl.decode(d, p)
	d.Reader = outer
	return err
}

type direction bool

const (
	inward  direction = false
	outward direction = true
)

type planKey struct {
	typ reflect.Type
	dir direction
}

// A compiler makes the plans of one Interface, and gathers all its mistakes.
type compiler struct {
	catalog *Catalog
	loose   bool // records ignore unknown members and need none
	dir     direction
	plans   map[planKey]*plan
	open    []reflect.Type // being compiled, outermost first
	errs    []error
	hider   *hider // nil unless results are filtered
	faults  int    // counts mistakes, and uses of plans that have one

	// Only a lenient compiler has these.
	omissions []Omission
	gaps      int // counts fields left out, and uses of plans that lack one
}

func newCompiler(catalog *Catalog) *compiler {
	return &compiler{catalog: catalog, plans: map[planKey]*plan{}}
}

// A mistake is something that cannot be published, and how to mend it.
type mistake struct{ where, problem string }

func (m *mistake) Error() string { return m.where + ": " + m.problem }

// mistake records what is wrong at a place, and returns a plan that lets
// compilation go on. Such a plan is never run.
func (c *compiler) mistake(t reflect.Type, where, format string, args ...any) *plan {
	c.faults++
	c.errs = append(c.errs, &mistake{where, fmt.Sprintf(format, args...)})
	return &plan{typ: mem.TypeOf(t), kind: wip.KindUnit}
}

func (c *compiler) plan(t reflect.Type, where string) *plan {
	key := planKey{t, c.dir}
	if p := c.plans[key]; p != nil {
		c.reuse(p)
		return p
	}
	if i := slices.Index(c.open, t); i >= 0 {
		return c.mistake(t, where, "%s contains itself (%s); register a conversion for it, use wip.Path, or leave the field out with registry.OmitFields",
			shortName(Pointee(t)), cycle(c.open[i:]))
	}
	c.open = append(c.open, t)
	faults, mistakes, gaps := c.faults, len(c.errs), c.gaps
	p := c.compile(t, where)
	p.broken, p.hasGaps = c.faults > faults, c.gaps > gaps
	if len(c.errs) > mistakes {
		p.cause = c.errs[mistakes]
	}
	if p.hasGaps {
		p.declared = false // as an argument the same type has all its fields
	}
	c.open = c.open[:len(c.open)-1]
	p.typ = mem.TypeOf(t)
	c.hider.guard(p)
	c.plans[key] = p
	return p
}

// reuse counts what was wrong with p once more. Its mistake is reported only once,
// but a lenient compiler needs it as the reason for each thing that it leaves out.
func (c *compiler) reuse(p *plan) {
	if p.hasGaps {
		c.gaps++
	}
	if p.broken {
		c.faults++
		if c.catalog.isLenient() {
			c.errs = append(c.errs, p.cause)
		}
	}
}

func cycle(types []reflect.Type) string {
	var names []string
	for _, t := range append(slices.Clip(types), types[0]) {
		names = append(names, shortName(t))
	}
	return strings.Join(names, " > ")
}

func (c *compiler) compile(t reflect.Type, where string) *plan {
	notes := c.catalog.of(t)
	switch {
	case notes.Conversion != nil && (t.Kind() != reflect.Pointer || t == notes.Conversion.From):
		return c.converted(t, notes.Conversion, where)
	case t.Kind() == reflect.Pointer:
		return pointerPlan(c.plan(t.Elem(), where))
	case c.catalog.isForeign(t):
		return c.foreignType(t, where)
	case notes.isEnum():
		return c.enum(t, notes, where)
	case t.Kind() == reflect.Interface && len(notes.Cases) > 0:
		return c.union(t, notes, where)
	case t == reflect.TypeFor[wip.Path]():
		return entryPlan()
	case t == durationType:
		return durationPlan()
	case t == reflect.TypeFor[json.Number]():
		return numeralPlan()
	case isPatch(t):
		return patchPlan(t, c.plan(t.Field(0).Type, where))
	case wrapperOf(t) != nil:
		return c.wrapper(t, where)
	case isTristate(t):
		return c.tristate(t, where)
	case isText(t), isJSON(t):
		return c.marshaled(t, where)
	case isLock(t):
		return c.mistake(t, where, "the Host cannot read a %s; leave it out with `json:\"-\"`, or register a conversion for *%[1]s", t)
	}
	// A slice of small enums is no bytes.
	if p := scalarPlan(t); p != nil && (t.Kind() != reflect.Slice || !c.catalog.of(t.Elem()).reshapes()) {
		return p
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		return listPlan(t, c.plan(t.Elem(), where+"[]"))
	case reflect.Map:
		return c.mapping(t, where)
	case reflect.Struct:
		if c.dir == inward && !c.loose {
			c.embeddedRules(t, where)
		}
		return c.record(t, where)
	case reflect.Interface:
		return c.mistake(t, where, "the interface %s has no listed implementations; list them with registry.Union, or use any", shortName(t))
	}
	return c.mistake(t, where, "a %s cannot be published; leave its field out with `json:\"-\"` or its method with registry.Omit, or register a conversion for it", t.Kind())
}

// isRecord reports whether the struct's own fields are what gets published.
func (c *Catalog) isRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !c.of(t).reshapes() && !c.isForeign(t) && !isLock(t) && !isWrapper(t) && !isText(t) && !isJSON(t)
}

// held returns the plan of the Go value behind pointers, wrappers and Patches.
func (p *plan) held() *plan {
	for p.inner != nil {
		p = p.inner
	}
	return p
}

// unwrap returns the address of the held value, or false if there is none.
func (p *plan) unwrap(value mem.Ptr) (mem.Ptr, bool) {
	for ; p.inner != nil; p = p.inner {
		var present bool
		value, present = p.open(value)
		if !present {
			return value, false
		}
	}
	return value, p.absent == nil || !p.absent(value)
}
