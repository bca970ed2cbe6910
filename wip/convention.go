package wip

import (
	"slices"
	"strings"
)

// readOnlyMark ends the summary of an operation that changes nothing. A
// Descriptor has no flag for that, and a summary survives a proxy and is read
// by people and agents too.
const readOnlyMark = "[read-only]"

// ReadOnly reports whether the Host says that the operation changes nothing.
// Treat any other operation as a write.
func (op *Operation) ReadOnly() bool {
	return op.Documentation != nil && strings.HasSuffix(op.Documentation.Summary, readOnlyMark)
}

// SetReadOnly makes [Operation.ReadOnly] report readOnly, whatever the
// operation's own documentation ends with.
func (op *Operation) SetReadOnly(readOnly bool) {
	var doc Doc // a copy, since other operations may share the old one
	if op.Documentation != nil {
		doc = *op.Documentation
	}
	for strings.HasSuffix(doc.Summary, readOnlyMark) {
		doc.Summary = strings.TrimSpace(strings.TrimSuffix(doc.Summary, readOnlyMark))
	}
	if readOnly {
		doc.Summary = strings.TrimSpace(doc.Summary + " " + readOnlyMark)
	}
	op.Documentation = nil
	if doc != (Doc{}) {
		op.Documentation = &doc
	}
}

// NextPrefix starts the name of a result's field that leads to the next page or
// piece: the value of next_X is the next call's argument X.
const NextPrefix = "next_"

// Cursor returns the parameter X of a paged operation, whose result has a field
// next_X. That result is a record, or a union whose case "ok" holds one. The
// operation must come from the Schema's Descriptor.
func (s *Schema) Cursor(op *Operation) (parameter string, paged bool) {
	result := s.Resolve(&op.Returns.Type)
	for _, c := range result.Cases {
		if c.Name == "ok" && c.Payload != nil {
			result = s.Resolve(c.Payload)
			break
		}
	}
	for _, field := range result.Fields {
		name, isNext := strings.CutPrefix(field.Name, NextPrefix)
		if isNext && slices.ContainsFunc(op.Parameters, func(p Field) bool { return p.Name == name }) {
			return name, true
		}
	}
	return "", false
}
