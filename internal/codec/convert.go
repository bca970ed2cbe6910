package codec

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// converted compiles t, which is the conversion's own type or what that points to.
func (c *compiler) converted(t reflect.Type, conv *Conversion, where string) *plan {
	if c.dir == outward && conv.Encode == nil {
		return c.mistake(t, where, "the conversion of %s cannot encode it; give registry.Convert its first function", shortName(t))
	}
	if c.dir == inward && conv.Decode == nil {
		return c.mistake(t, where, "the conversion of %s cannot decode it; give registry.Convert its second function", shortName(t))
	}
	from, to := mem.TypeOf(conv.From), c.plan(conv.To, where)
	p := &plan{standIn: to, nullable: t.Kind() == reflect.Pointer}
	if p.nullable {
		p.absent = isNilPointer
	}
	encode := func(ctx context.Context, b []byte, value mem.Ptr) ([]byte, error) {
		if p.nullable && isNilPointer(value) {
			return b, nilFault()
		}
		out := to.typ.New()
		if err := conv.Encode(ctx, from.Pointer(value), to.typ.Pointer(out)); err != nil {
			return b, fmt.Errorf("the conversion from %s: %w", shortName(conv.From), err)
		}
		return to.encode(ctx, b, out)
	}
	decode := func(d *decoder, value mem.Ptr) error {
		in := to.typ.New()
		if err := to.decode(d, in); err != nil {
			return err
		}
		if err := conv.Decode(d.ctx, to.typ.Pointer(in), from.Pointer(value)); err != nil {
			if refusal, ok := errors.AsType[*wip.Refusal](err); ok && refusal.Code == wip.CodeInvalidArguments {
				return jsonio.Faultf("%s", refusal.Message) // so that it gets a place
			}
			return fmt.Errorf("the conversion to %s: %w", shortName(conv.From), err)
		}
		if from.Kind() == reflect.Pointer && isNilPointer(value) {
			return jsonio.Faultf("it stands for nothing that exists")
		}
		return nil
	}
	if t == conv.From {
		p.encode, p.decode = encode, decode
		return p
	}
	// The conversion is of *T, and t is T. The address of a T is itself a *T.
	typ := mem.TypeOf(t)
	p.encode = func(ctx context.Context, b []byte, value mem.Ptr) ([]byte, error) {
		return encode(ctx, b, mem.Target(&value))
	}
	p.decode = func(d *decoder, value mem.Ptr) error {
		var found mem.Ptr
		if err := decode(d, mem.Target(&found)); err != nil {
			return err
		}
		typ.Value(value).Set(typ.Value(found))
		return nil
	}
	return p
}
