package wipproto

import (
	"cmp"
	"context"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// slotSize is the most that one item takes in a slice or a map, beside what it points to.
const slotSize = 24

func listMember(field protoreflect.FieldDescriptor, item value) member {
	return member{
		wipType: func(typeOf namer) wip.Type { return wip.Type{Kind: wip.KindList, Items: new(item.wipType(typeOf))} },
		encode: func(ctx context.Context, b []byte, m instance) (_ []byte, err error) {
			list := m.Get(field).List()
			b = append(b, '[')
			for i := range list.Len() {
				start := len(b)
				b, err = item.encode(ctx, b, list.Get(i))
				switch {
				case err == nil:
					b = append(b, ',')
				case codec.IsHidden(err):
					b = b[:start]
				default:
					return b, jsonio.InItem(err, i)
				}
			}
			return codec.CloseWith(b, ']'), nil
		},
		decode: func(d codec.ForeignDecoder, m instance) error {
			list := m.Mutable(field).List()
			return d.List(func() error {
				v, err := item.decode(d)
				if err != nil {
					return err
				}
				list.Append(v)
				return d.Spend(slotSize)
			})
		},
	}
}

var pairMembers = jsonio.RecordOf("key", "value")

// mapMember compiles a map into a list of {key, value}, as a Go map travels.
func mapMember(field protoreflect.FieldDescriptor, item value) member {
	key := scalarValue(field.MapKey().Kind())
	return member{
		wipType: func(typeOf namer) wip.Type {
			return wip.Type{Kind: wip.KindList, Items: &wip.Type{Kind: wip.KindRecord, Fields: []wip.Field{
				{Name: "key", Required: true, Type: key.wipType(typeOf), Documentation: codec.Documentation("", key.form)},
				{Name: "value", Required: true, Type: item.wipType(typeOf), Documentation: codec.Documentation("", item.form)},
			}}}
		},
		encode: func(ctx context.Context, b []byte, m instance) (_ []byte, err error) {
			b = append(b, '[')
			for i, pair := range sortedPairs(m.Get(field).Map(), field.MapKey().Kind()) {
				start := len(b)
				if b, err = key.encode(ctx, append(b, `{"key":`...), pair.key.Value()); err != nil {
					return b, jsonio.InItem(jsonio.InMember(err, "key"), i)
				}
				b, err = item.encode(ctx, append(b, `,"value":`...), pair.value)
				switch {
				case err == nil:
					b = append(b, "},"...)
				case codec.IsHidden(err):
					b = b[:start]
				default:
					return b, jsonio.InItem(jsonio.InMember(err, "value"), i)
				}
			}
			return codec.CloseWith(b, ']'), nil
		},
		decode: func(d codec.ForeignDecoder, m instance) error {
			entries := m.Mutable(field).Map()
			return d.List(func() error {
				var k, v protoreflect.Value
				err := d.Object(pairMembers, func(member int) (err error) {
					if member == 0 {
						k, err = key.decode(d)
					} else {
						v, err = item.decode(d)
					}
					return err
				})
				if err != nil {
					return err
				}
				if entries.Has(k.MapKey()) {
					return jsonio.Faultf("an earlier item has the same key")
				}
				entries.Set(k.MapKey(), v)
				return d.Spend(2 * slotSize)
			})
		},
	}
}

type pair struct {
	key   protoreflect.MapKey
	value protoreflect.Value
}

func sortedPairs(entries protoreflect.Map, keys protoreflect.Kind) []pair {
	if entries.Len() == 0 {
		return nil
	}
	pairs := make([]pair, 0, entries.Len())
	entries.Range(func(key protoreflect.MapKey, value protoreflect.Value) bool {
		pairs = append(pairs, pair{key, value})
		return true
	})
	slices.SortFunc(pairs, func(a, b pair) int {
		switch keys {
		case protoreflect.StringKind, protoreflect.BoolKind: // "false" comes before "true"
			return cmp.Compare(a.key.String(), b.key.String())
		case protoreflect.Uint32Kind, protoreflect.Uint64Kind, protoreflect.Fixed32Kind, protoreflect.Fixed64Kind:
			return cmp.Compare(a.key.Uint(), b.key.Uint())
		default:
			return cmp.Compare(a.key.Int(), b.key.Int())
		}
	})
	return pairs
}
