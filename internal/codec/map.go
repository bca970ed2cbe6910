package codec

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/keysort"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

var pairMembers = jsonio.RecordOf("key", "value")

// mapping compiles a map to a list of {key, value}.
func (c *compiler) mapping(t reflect.Type, where string) *plan {
	if kind := t.Key().Kind(); kind == reflect.Pointer || kind == reflect.Interface {
		return c.mistake(t, where, "a map's key cannot be a %s; use a string or a number, or register a conversion for the map", kind)
	}
	return mapPlan(t, c.plan(t.Key(), where+"[key]"), c.plan(t.Elem(), where+"[]"))
}

func mapPlan(t reflect.Type, key, elem *plan) *plan {
	p := &plan{kind: wip.KindList, key: key, elem: elem}
	p.encode = func(ctx context.Context, b []byte, m mem.Ptr) (_ []byte, err error) {
		b = append(b, '[')
		for i, pair := range p.pairs(ctx, m) {
			start, member := len(b), "key"
			b, err = key.encode(ctx, append(b, `{"key":`...), pair.key)
			if err == nil {
				member = "value"
				b, err = elem.encode(ctx, append(b, `,"value":`...), pair.value)
			}
			switch {
			case err == nil:
				b = append(b, "},"...)
			case isHidden(err):
				b = b[:start]
			default:
				return b, jsonio.InItem(jsonio.InMember(err, member), i)
			}
		}
		return closeWith(b, ']'), nil
	}
	p.decode = func(d *decoder, at mem.Ptr) error {
		m := reflect.MakeMap(t)
		p.typ.Value(at).Set(m)
		k, v := key.typ.New(), elem.typ.New()
		keyValue, elemValue := key.typ.Value(k), elem.typ.Value(v)
		return d.List(func() error {
			keyValue.SetZero()
			elemValue.SetZero()
			err := d.Object(pairMembers, func(member int) error {
				if member == 0 {
					return key.decode(d, k)
				}
				return elem.decode(d, v)
			})
			if err != nil {
				return err
			}
			size := m.Len()
			m.SetMapIndex(keyValue, elemValue)
			if m.Len() == size {
				return jsonio.Faultf("an earlier item has the same key")
			}
			return d.spend(key.typ.Size() + elem.typ.Size())
		})
	}
	return p
}

type pair struct{ key, value mem.Ptr }

// pairs copies out the map at m, sorted by key.
func (p *plan) pairs(ctx context.Context, m mem.Ptr) []pair {
	source := p.typ.Value(m)
	n := source.Len()
	if n == 0 {
		return nil
	}
	keys, values := p.key.typ.NewItems(n), p.elem.typ.NewItems(n)
	pairs := make([]pair, 0, n)
	for iter := source.MapRange(); len(pairs) < n && iter.Next(); {
		i := uintptr(len(pairs))
		next := pair{keys.Add(i * p.key.typ.Size()), values.Add(i * p.elem.typ.Size())}
		p.key.typ.Value(next.key).SetIterKey(iter)
		p.elem.typ.Value(next.value).SetIterValue(iter)
		pairs = append(pairs, next)
	}
	switch sample := p.key.typ.Value(keys); {
	case sample.Kind() == reflect.String:
		return keysort.ByText(pairs, func(x *pair) string { return *mem.At[string](x.key) })
	case sample.CanInt():
		return keysort.ByRank(pairs, func(x *pair) uint64 { return uint64(p.key.typ.Value(x.key).Int()) ^ 1<<63 }, nil)
	case sample.CanUint():
		return keysort.ByRank(pairs, func(x *pair) uint64 { return p.key.typ.Value(x.key).Uint() }, nil)
	case sample.CanFloat():
		slices.SortFunc(pairs, func(a, b pair) int {
			return cmp.Compare(p.key.typ.Value(a.key).Float(), p.key.typ.Value(b.key).Float())
		})
		return pairs
	}
	texts := make(map[mem.Ptr]string, n)
	for _, x := range pairs {
		text, _ := p.key.encode(ctx, nil, x.key) // a key that fails here fails again when it is written
		texts[x.key] = string(text)
	}
	return keysort.ByText(pairs, func(x *pair) string { return texts[x.key] })
}
