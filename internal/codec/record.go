package codec

import (
	"context"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

func (c *compiler) record(t reflect.Type, where string) *plan {
	members := c.catalog.dataMembers(t)
	all := c.catalog.members(t)
	if len(all) > 0 && !slices.ContainsFunc(all, func(m member) bool { return m.IsExported() }) {
		return c.mistake(t, where, "%s has no exported fields; export some, or register a conversion for it", shortName(t))
	}
	p := c.recordOf(t, members, where)
	p.declared, p.doc = t.Name() != "", c.catalog.of(t).Doc
	return p
}

// recordOf compiles the record that has the given members of t.
func (c *compiler) recordOf(t reflect.Type, members []member, where string) *plan {
	members, clashes := dominant(members)
	for _, err := range clashes {
		c.mistake(t, where, "%v", err)
	}
	var fields []field
	for i := range members {
		m := &members[i]
		mayLeaveOut := c.dir == outward && m.embedders != nil && c.catalog.isLenient()
		if !mayLeaveOut {
			fields = append(fields, c.field(m, where+"."+m.Name))
		} else if f, ok := c.resultField(m, where+"."+m.Name); ok {
			fields = append(fields, f)
		}
	}
	p := &plan{typ: mem.TypeOf(t), kind: wip.KindRecord, fields: fields, encode: recordEncoder(fields)}
	p.decode = recordDecoder(fields)
	if c.loose {
		p.decode = looseDecoder(fields)
	}
	c.hider.guardEmbedded(p)
	return p
}

func recordEncoder(fields []field) func(context.Context, []byte, mem.Ptr) ([]byte, error) {
	return func(ctx context.Context, b []byte, p mem.Ptr) (_ []byte, err error) {
		b = append(b, '{')
		for i := range fields {
			f := &fields[i]
			var at mem.Ptr
			ok := true
			if f.pointers == nil {
				at = p.Add(f.offset)
			} else {
				at, ok = f.find(p)
			}
			if !ok || f.omitted != nil && f.omitted(at) {
				continue
			}
			start := len(b)
			b, err = f.plan.encode(ctx, f.label.Append(b), at)
			switch {
			case err == nil:
				b = append(b, ',')
			case isHidden(err) && f.optional:
				b = b[:start]
			default:
				return b, jsonio.InMember(cannotLeaveOut(err), f.source.name)
			}
		}
		return closeWith(b, '}'), nil
	}
}

func recordDecoder(fields []field) func(*decoder, mem.Ptr) error {
	names, optional := make([]string, len(fields)), make([]bool, len(fields))
	var defaulted []int
	for i, f := range fields {
		names[i], optional[i] = f.source.name, f.optional
		if f.defaulted() {
			defaulted = append(defaulted, i)
		}
	}
	members := jsonio.NewRecord(names, optional)
	return func(d *decoder, p mem.Ptr) error {
		if err := d.OpenObject(); err != nil {
			return err
		}
		var seen jsonio.Seen
		for {
			i, err := d.Member(members, &seen)
			if err != nil {
				return err
			}
			if i < 0 {
				break
			}
			f := &fields[i]
			var at mem.Ptr
			if f.pointers == nil {
				at = p.Add(f.offset)
			} else {
				at = f.reach(p)
			}
			if err := f.plan.decode(d, at); err != nil {
				return jsonio.InMember(err, names[i])
			}
		}
		for _, i := range defaulted {
			if at, ok := fields[i].find(p); ok && !seen.Has(i) {
				if err := fields[i].fill(d, at); err != nil {
					return jsonio.InMember(err, names[i])
				}
			}
		}
		return nil
	}
}

// looseDecoder reads the members that the struct has, and skips the rest.
func looseDecoder(fields []field) func(*decoder, mem.Ptr) error {
	return func(d *decoder, p mem.Ptr) error {
		if err := d.OpenObject(); err != nil {
			return err
		}
		for {
			name, more, err := d.Name()
			if !more {
				return err
			}
			var f *field
			for i := 0; f == nil && i < len(fields); i++ {
				if fields[i].source.name == string(name) {
					f = &fields[i]
				}
			}
			if f == nil {
				_, err = d.Raw()
			} else if err = f.plan.decode(d, f.reach(p)); err != nil {
				err = jsonio.InMember(err, f.source.name)
			}
			if err != nil {
				return err
			}
		}
	}
}
