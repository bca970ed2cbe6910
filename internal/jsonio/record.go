package jsonio

import "strings"

// A Record is the set of members of a closed object.
type Record struct {
	names    []string
	optional []bool
	required int
	index    map[string]int // only where a scan would be slower
}

// NewRecord returns the Record whose member i is names[i], and may be left
// out if optional[i].
func NewRecord(names []string, optional []bool) *Record {
	rec := &Record{names: names, optional: optional}
	for _, o := range optional {
		if !o {
			rec.required++
		}
	}
	if len(names) > 12 {
		rec.index = make(map[string]int, len(names))
		for i, name := range names {
			rec.index[name] = i
		}
	}
	return rec
}

// RecordOf returns a Record of fixed names; a trailing "?" marks an optional one.
func RecordOf(members ...string) *Record {
	names, optional := make([]string, len(members)), make([]bool, len(members))
	for i, member := range members {
		names[i], optional[i] = strings.CutSuffix(member, "?")
	}
	return NewRecord(names, optional)
}

// Name returns the name of member i.
func (rec *Record) Name(i int) string { return rec.names[i] }

func (rec *Record) find(name []byte) int {
	if rec.index != nil {
		if i, ok := rec.index[string(name)]; ok {
			return i
		}
		return -1
	}
	for i, declared := range rec.names {
		if declared == string(name) {
			return i
		}
	}
	return -1
}

// Seen records which members of one object have been read.
type Seen struct {
	first    uint64
	rest     []bool
	required int
}

// Has reports whether member i has been read.
func (s *Seen) Has(i int) bool {
	if i < 64 {
		return s.first&(1<<i) != 0
	}
	return s.rest != nil && s.rest[i]
}

// Member reads the next name of the open object and returns its index in rec.
// After the last it leaves the object and returns -1. It refuses unknown,
// repeated and missing members.
func (r *Reader) Member(rec *Record, seen *Seen) (int, error) {
	name, ok, err := r.Name()
	if !ok {
		if err == nil && seen.required < rec.required {
			err = rec.missing(seen)
		}
		return -1, err
	}
	i := rec.find(name)
	switch {
	case i < 0:
		return -1, Faultf("unknown member %s; declared: %s", Show(name), Choices(rec.names, name))
	case seen.Has(i):
		return -1, Faultf("duplicate member %s", Show(name))
	case i < 64:
		seen.first |= 1 << i
	default:
		if seen.rest == nil {
			seen.rest = make([]bool, len(rec.names))
		}
		seen.rest[i] = true
	}
	if !rec.optional[i] {
		seen.required++
	}
	return i, nil
}

func (rec *Record) missing(seen *Seen) error {
	var names []string
	for i, name := range rec.names {
		if !rec.optional[i] && !seen.Has(i) {
			names = append(names, Show(name))
		}
	}
	return Faultf("missing %s", Clip(strings.Join(names, ", "), 1000))
}

// Object reads a closed object, calling read with each member's index when
// its value is next.
func (r *Reader) Object(rec *Record, read func(member int) error) error {
	if err := r.OpenObject(); err != nil {
		return err
	}
	var seen Seen
	for {
		i, err := r.Member(rec, &seen)
		if i < 0 {
			return err
		}
		if err := read(i); err != nil {
			return InMember(err, rec.names[i])
		}
	}
}

// List reads a list, calling read when each item is next.
func (r *Reader) List(read func() error) error {
	if err := r.OpenList(); err != nil {
		return err
	}
	for i := 0; r.More(); i++ {
		if err := read(); err != nil {
			return InItem(err, i)
		}
	}
	return nil
}

// Case reads a string that must be one of the names in cases, and returns its
// index.
func (r *Reader) Case(cases *Record) (int, error) {
	name, err := r.Text("the name of a case")
	if err != nil {
		return -1, err
	}
	i := cases.find(name)
	if i < 0 {
		return -1, Faultf("unknown case %s; declared: %s", Show(name), Choices(cases.names, name))
	}
	return i, nil
}

var unionMembers = RecordOf("$case", "value?")

// Union reads a union and returns the index of its case. In cases, an optional
// name is a case without a payload. For any other, Union calls payload with a
// Reader whose next value is the payload.
func (r *Reader) Union(cases *Record, payload func(c int, r *Reader) error) (int, error) {
	var early []byte // a payload that came before its case
	c, given := -1, false
	err := r.Object(unionMembers, func(member int) (err error) {
		if member == 0 {
			c, err = r.Case(cases)
			return err
		}
		given = true
		if c >= 0 && !cases.optional[c] {
			return payload(c, r)
		}
		early, err = r.Raw()
		return err
	})
	switch {
	case err != nil:
		return -1, err
	case given && cases.optional[c]:
		return -1, Faultf(`case %s takes no "value"`, Show(cases.names[c]))
	case !given && !cases.optional[c]:
		return -1, Faultf(`case %s needs a "value"`, Show(cases.names[c]))
	case early != nil:
		inner := NewReader(early, r.depthLeft-1)
		defer inner.Release()
		return c, InMember(payload(c, inner), "value")
	}
	return c, nil
}
