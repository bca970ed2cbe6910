package clientgen

import (
	"slices"

	"github.com/wipgo/wipgo/internal/paging"
	"github.com/wipgo/wipgo/wip"
)

// A method calls one operation.
type method struct {
	name     string
	wireName string
	doc      string
	args     *dataType // nil if it has no parameters
	result   *dataType // that of the case "ok", where there is one; nil for unit
	// hasOutcomes says that the result is a union with a case "ok". Its other cases are failures.
	hasOutcomes bool
	failures    []*failure
	paging      *iterators // nil unless it is paged
}

// A failure is a case of a result other than "ok".
type failure struct {
	variant
	name string
}

// iterators describes those of a paged operation. Fields are given by their indexes.
type iterators struct {
	pagesMethod string
	cursor      int // in the arguments
	next        int // in the result

	itemsMethod string // "" unless the result has exactly one list
	items       int    // in the result
}

func (b *builder) methods() []*method {
	names := newNamespace(b.lang.reservedMethods...)
	operations := b.Descriptor.Operations
	methods := make([]*method, len(operations))
	for i := range operations {
		methods[i] = b.method(&operations[i])
		methods[i].name = names.claim(b.lang.methodName(b.style, operations[i].Name))
		if methods[i].args != nil {
			methods[i].args.doc = methods[i].args.name + " holds the arguments of " + methods[i].name + "."
		}
	}
	for i, m := range methods { // after the operations, whose own names come first
		if cursor, paged := b.schema.Cursor(&operations[i]); paged {
			m.paging = newIterators(m, cursor, names)
		}
	}
	return methods
}

func (b *builder) method(op *wip.Operation) *method {
	m := &method{wireName: op.Name, doc: paragraphs(docText(op.Documentation), docText(op.Returns.Documentation))}
	if len(op.Parameters) > 0 {
		m.args = b.typeOf(&wip.Type{Kind: wip.KindRecord, Fields: op.Parameters}, op.Name, "args")
	}
	result := &op.Returns.Type
	union := b.schema.Resolve(result)
	if ok := findCase(union, "ok"); ok != nil {
		m.hasOutcomes, result = true, ok.Payload
		for _, c := range union.Cases {
			if c.Name != "ok" {
				m.failures = append(m.failures, b.failure(c))
			}
		}
	}
	if result != nil && b.schema.Resolve(result).Kind != wip.KindUnit {
		m.result = b.typeOf(result, op.Name, "result")
	}
	return m
}

func (b *builder) failure(c wip.Case) *failure {
	key := sharedKey{c.Name, b.structure(c.Payload)}
	if b.sharedFailures[key] == nil {
		spell := func(words ...string) string { return b.lang.failureName(b.style.upper(words...), c.Payload != nil) }
		b.sharedFailures[key] = &failure{
			name:    b.names.claim(spell(c.Name), spell(b.Reference.Name, c.Name)),
			variant: variant{c.Name, docText(c.Documentation), b.typeOf(c.Payload, c.Name, "value")},
		}
		b.failures = append(b.failures, b.sharedFailures[key])
	}
	return b.sharedFailures[key]
}

// cursorKinds are those whose value can be passed on whatever its type is called.
var cursorKinds = []wip.Kind{wip.KindString, wip.KindInteger, wip.KindEntry, wip.KindBytes, wip.KindJSON}

// newIterators returns nil if next_X cannot be passed as X.
func newIterators(m *method, cursor string, names namespace) *iterators {
	page := m.result.underlying()
	p := &iterators{cursor: m.args.fieldIndex(cursor), next: page.fieldIndex(wip.NextPrefix + cursor)}
	from, to := page.fields[p.next], m.args.fields[p.cursor]
	kind := from.typ.underlying().kind
	isSameType := from.typ.underlying() == to.typ.underlying() || kind == to.typ.underlying().kind && slices.Contains(cursorKinds, kind)
	canEnd := !from.required || paging.End(kind, true) != ""
	if !isSameType || !canEnd {
		return nil
	}
	p.pagesMethod = names.claim(m.name + "Pages")
	var lists []int
	for i, f := range page.fields {
		if i != p.next && f.typ.underlying().kind == wip.KindList {
			lists = append(lists, i)
		}
	}
	if len(lists) == 1 {
		p.itemsMethod, p.items = names.claim(m.name+"Items"), lists[0]
	}
	return p
}

// itemType returns the type of what the method's iterator over items yields.
func (m *method) itemType() *dataType {
	return m.result.underlying().fields[m.paging.items].typ.underlying().elem
}
