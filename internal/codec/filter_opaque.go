package codec

import (
	"context"
	"reflect"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/internal/state"
)

// This file applies Filters inside opaque values: an any, and a type with its
// own marshalers. They have no plans for their parts, so each value is searched
// by reflection before it is written. A leakCheck uses the same search.

// guardContents makes p write its value without the hidden parts.
func (h *hider) guardContents(p *plan) {
	h.checks++
	encode := p.encode
	p.encode = func(ctx context.Context, b []byte, at mem.Ptr) ([]byte, error) {
		s := search{hider: h, ctx: ctx}
		prune := s.pruneParts // guard checks the value itself
		if p.typ.Kind() == reflect.Interface {
			prune = s.prune
		}
		pruned, err := prune(p.typ.Value(at), 0)
		if err != nil {
			return b, err
		}
		return encode(ctx, b, mem.Target(cast.Addressable(pruned).Addr().Interface()))
	}
}

// mayContain reports whether something below a t, at any depth, may be filtered.
func (h *hider) mayContain(t reflect.Type) bool {
	if known, ok := h.holders.Load(t); ok {
		return known.(bool)
	}
	seen := map[reflect.Type]bool{}
	var below func(t reflect.Type) bool
	atOrBelow := func(t reflect.Type) bool { return h.matches(t) || below(t) }
	below = func(t reflect.Type) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		switch t.Kind() {
		case reflect.Interface:
			return true
		case reflect.Map:
			return atOrBelow(t.Key()) || atOrBelow(t.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			return atOrBelow(t.Elem())
		case reflect.Struct:
			for f := range t.Fields() {
				if !isLock(f.Type) && atOrBelow(f.Type) {
					return true
				}
			}
		}
		return false
	}
	found := below(t)
	h.holders.Store(t, found)
	return found
}

// A search looks through one opaque value.
type search struct {
	*hider
	ctx     context.Context
	visited map[visit]bool // so that cycles end, and shared parts are searched once

	// checkHeld, unless it is nil, is asked about the type of each value that an interface holds.
	checkHeld func(reflect.Type) error
	// exportedOnly leaves to a marshaler the fields that only it can read: those
	// that are unexported, and those under its lock.
	exportedOnly bool
}

type visit struct {
	address uintptr
	length  int
	typ     reflect.Type
	private bool
}

// prune returns v, or a copy whose slices and maps lack their hidden items. It
// returns errHidden if v itself is hidden.
func (s *search) prune(v reflect.Value, depth int) (reflect.Value, error) {
	if err := s.check(s.ctx, v); err != nil {
		return v, err
	}
	return s.pruneParts(v, depth)
}

func (s *search) pruneParts(v reflect.Value, depth int) (reflect.Value, error) {
	t := v.Type()
	isPlainCollection := (t.Kind() == reflect.Slice || t.Kind() == reflect.Map) && !hasMarshalers(t)
	switch {
	case !s.mayContain(t) || v.IsZero() && t.Kind() != reflect.Struct && t.Kind() != reflect.Array:
		return v, nil
	case depth > maxResultNesting:
		return v, jsonio.Faultf("the value has a cycle, or is nested too deeply")
	case t.Kind() == reflect.Interface:
		held, err := s.pruneParts(v.Elem(), depth)
		return held.Convert(t), err
	case isPlainCollection && t.Kind() == reflect.Slice:
		return s.pruneSlice(v, depth)
	case isPlainCollection:
		return s.pruneMap(v, depth)
	}
	// What encoding/json or a marshaler makes of the parts cannot be edited.
	err := s.findInParts(v, false)
	if isHidden(err) {
		err = jsonio.Faultf("a %s holds a value that is hidden from this caller, and is written by encoding/json or its own methods; "+
			"declare the result's type, register a conversion, or tag the field `wip:\"-\"` if those methods never write it", t)
	}
	return v, err
}

func (s *search) pruneSlice(v reflect.Value, depth int) (reflect.Value, error) {
	kept := reflect.MakeSlice(v.Type(), 0, v.Len())
	for i := range v.Len() {
		item, err := s.prune(v.Index(i), depth+1)
		if isHidden(err) {
			continue
		}
		if err != nil {
			return v, err
		}
		kept = reflect.Append(kept, item)
	}
	return kept, nil
}

func (s *search) pruneMap(v reflect.Value, depth int) (reflect.Value, error) {
	kept := reflect.MakeMapWithSize(v.Type(), v.Len())
	for key, item := range v.Seq2() {
		err := s.find(key, false)
		if err == nil {
			item, err = s.prune(item, depth+1)
		}
		if isHidden(err) {
			continue
		}
		if err != nil {
			return v, err
		}
		kept.SetMapIndex(key, item)
	}
	return kept, nil
}

// find returns errHidden if v or a part of it is hidden. With private it also
// searches the fields that encoding/json skips, since a marshaler may write them.
func (s *search) find(v reflect.Value, private bool) error {
	if err := s.check(s.ctx, v); err != nil {
		return err
	}
	return s.findInParts(v, private)
}

func (s *search) findInParts(v reflect.Value, private bool) error {
	if !v.IsValid() || !s.mayContain(v.Type()) {
		return nil
	}
	private = private || hasMarshalers(v.Type())
	if !s.firstVisit(v, private) {
		return nil
	}
	switch v.Kind() {
	case reflect.Interface:
		if s.checkHeld != nil && !v.IsNil() {
			if err := s.checkHeld(v.Elem().Type()); err != nil {
				return err
			}
		}
		return s.findInParts(v.Elem(), private)
	case reflect.Pointer:
		return s.findInParts(v.Elem(), private)
	case reflect.Struct:
		return s.findInFields(cast.Addressable(v), private)
	}
	for key, item := range v.Seq2() {
		if v.Kind() == reflect.Map {
			if err := s.find(key, private); err != nil {
				return err
			}
		}
		if err := s.find(item, private); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) firstVisit(v reflect.Value, private bool) bool {
	key := visit{typ: v.Type(), private: private}
	switch v.Kind() {
	case reflect.Pointer:
		key.address = v.Pointer()
	case reflect.Map, reflect.Slice:
		key.address, key.length = v.Pointer(), v.Len()
	default:
		return true
	}
	if s.visited[key] {
		return false
	}
	if s.visited == nil {
		s.visited = map[visit]bool{}
	}
	s.visited[key] = true
	return true
}

func (s *search) findInFields(v reflect.Value, private bool) error {
	t := v.Type()
	isLocked := private && state.OwnLock(t) != ""
	if isLocked && s.exportedOnly {
		return nil
	}
	for f := range t.Fields() {
		tag, _ := ParseTag(f.Tag)
		written := (f.IsExported() || f.Anonymous) && f.Tag.Get("json") != "-"
		mayBeWritten := written || private && !s.exportedOnly && tag.Role != RoleOmitted
		if !mayBeWritten || isLock(f.Type) || !s.matches(f.Type) && !s.mayContain(f.Type) {
			continue
		}
		if isLocked {
			// Its marshaler takes the lock. Reading the field without it could crash.
			return jsonio.Faultf("%s has a lock, so its field %s cannot be searched for hidden values; register a conversion, or tag the field `wip:\"-\"` if it holds none", t, f.Name)
		}
		if err := s.find(fieldOf(v, f), private); err != nil {
			return err
		}
	}
	return nil
}
