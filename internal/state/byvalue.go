package state

import (
	"encoding"
	"math/big"
	"net/netip"
	"reflect"
	"time"
)

// byValue has the types that hold pointers and still count as plain values. Equal
// times, addresses and numbers can differ in those pointers.
var byValue = map[reflect.Type]step{
	reflect.TypeFor[time.Time]():      stepOf(addTime),
	reflect.TypeFor[netip.Addr]():     stepOf(addBinary[*netip.Addr]),
	reflect.TypeFor[netip.AddrPort](): stepOf(addBinary[*netip.AddrPort]),
	reflect.TypeFor[netip.Prefix]():   stepOf(addBinary[*netip.Prefix]),
	reflect.TypeFor[big.Int]():        stepOf(addInt),
	reflect.TypeFor[big.Rat]():        stepOf(addRat),
	reflect.TypeFor[big.Float]():      stepOf(addFloat),
}

// byValueStep returns the step for one of those types or a type defined from it,
// such as `type Date time.Time`, or nil.
func byValueStep(t reflect.Type) step {
	for known, add := range byValue {
		if t.Kind() == reflect.Struct && t.ConvertibleTo(known) {
			return add
		}
	}
	return nil
}

// stepOf goes by the value's address, since reflect hands out no unexported field.
func stepOf[T any](add func(*walk, *T)) step {
	return func(w *walk, v reflect.Value) { add(w, (*T)(v.Addr().UnsafePointer())) }
}

func addTime(w *walk, t *time.Time) {
	_, offset := t.Zone()
	w.number(uint64(t.Unix()))
	w.number(uint64(t.Nanosecond())<<32 | uint64(uint32(offset)))
}

func addBinary[T encoding.BinaryMarshaler](w *walk, value T) {
	data, _ := value.MarshalBinary() // those of netip never fail
	addText(w, data)
}

func addInt(w *walk, n *big.Int) {
	w.number(uint64(n.Sign() * len(n.Bits())))
	for _, word := range n.Bits() {
		if w.budget < 0 {
			return
		}
		w.number(uint64(word))
	}
}

func addRat(w *walk, r *big.Rat) {
	addInt(w, r.Num())
	addInt(w, r.Denom())
}

func addFloat(w *walk, f *big.Float) {
	if w.spend(int(f.Prec() / 8)) {
		addText(w, f.Text('p', 0))
	}
}
