package govalue

import (
	"reflect"
)

// PointersBelow implements [engine.Holder], for the children that lie in fields.
func (o *object) PointersBelow(limit int) (pointers []any, all bool) {
	seen := map[any]bool{} // the pointers, which may form a cycle
	for holders := []any{o.value}; len(holders) > 0; holders = holders[1:] {
		t := o.mount.typeOf(reflect.TypeOf(holders[0]))
		if t.err != nil { // its fields may not be read
			continue
		}
		for _, field := range t.fields {
			found, more := field.Unnamed(holders[0], limit)
			limit -= len(found)
			if more {
				return nil, false
			}
			for _, child := range found {
				if child.Pointer && seen[child.Value] {
					continue
				}
				if child.Pointer {
					seen[child.Value], pointers = true, append(pointers, child.Value)
				}
				holders = append(holders, child.Value)
			}
		}
	}
	return pointers, true
}
