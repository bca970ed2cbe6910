package codec

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// withStringOption returns the plan of a field that is tagged `json:",string"`.
func (c *compiler) withStringOption(p *plan, where string) *plan {
	if quoted := c.quoted(p); quoted != nil {
		return quoted
	}
	if !c.loose && !p.broken {
		c.mistake(p.typ.Type, where, `the json option "string" does nothing to a %s; drop it, or put it on the numbers' own fields`, shortName(p.typ.Type))
	}
	return p
}

// quoted returns a plan like p whose numbers and booleans travel as strings, also
// inside pointers, wrappers, lists and maps. That is p itself if they are strings
// already, and nil if p has no such values.
func (c *compiler) quoted(p *plan) *plan {
	var quoted *plan
	switch {
	case p.key != nil:
		key, elem := c.quoted(p.key), c.quoted(p.elem)
		if key != nil || elem != nil {
			quoted = mapPlan(p.typ.Type, cmp.Or(key, p.key), cmp.Or(elem, p.elem))
		}
	case p.rebuild != nil:
		if inner := c.quoted(cmp.Or(p.inner, p.elem)); inner != nil {
			quoted = p.rebuild(inner)
		}
	case p.wire().isString():
		return p
	case quotedForms[p.kind] != "" && scalarPlan(p.typ.Type) != nil:
		quoted = quotedScalarPlan(p.typ, quotedForms[p.kind])
	}
	if quoted != nil {
		quoted.typ, quoted.broken = p.typ, p.broken
		c.hider.guard(quoted)
	}
	return quoted
}

// isString reports whether values of p are JSON strings.
func (p *plan) isString() bool {
	switch p.kind {
	case wip.KindString, wip.KindBytes, wip.KindEntry, wip.KindEnum:
		return true
	case wip.KindJSON: // such as an ID with JSON methods that quote it
		return jsontext.Value(tryMarshal(reflect.New(p.typ.Type).Elem())).Kind() == '"'
	}
	return false
}

var quotedForms = map[wip.Kind]string{
	wip.KindBoolean: `"true" or "false"`,
	wip.KindInteger: integerForm,
	wip.KindNumber:  numberForm,
}

func quotedScalarPlan(typ mem.Type, form string) *plan {
	isJSONNumber := typ.Kind() == reflect.String
	unquoted := scalarPlan(typ.Type)
	if isJSONNumber {
		unquoted = numeralPlan()
	}
	format := func(b []byte, p mem.Ptr) ([]byte, error) {
		// Integers do not go through their own plan, which stops at 2^53.
		switch v := typ.Value(p); {
		case v.CanInt():
			return strconv.AppendInt(b, v.Int(), 10), nil
		case v.CanUint():
			return strconv.AppendUint(b, v.Uint(), 10), nil
		}
		return unquoted.encode(context.Background(), b, p)
	}
	parse := func(text []byte, p mem.Ptr) error {
		if isJSONNumber && !isNumeral(text) {
			return strconv.ErrSyntax
		}
		return parseScalar(string(text), typ.Value(p))
	}
	return textPlan(form, format, parse)
}

// isNumeral reports whether text is a JSON number.
func isNumeral(text jsontext.Value) bool { return text.Kind() == '0' && text.IsValid() }

// parseScalar sets v, a boolean, number or string, from its text.
func parseScalar(text string, v reflect.Value) error {
	switch {
	case v.CanInt():
		n, err := strconv.ParseInt(text, 10, v.Type().Bits())
		v.SetInt(n)
		return err
	case v.CanUint():
		n, err := strconv.ParseUint(text, 10, v.Type().Bits())
		v.SetUint(n)
		return err
	case v.CanFloat():
		f, err := strconv.ParseFloat(text, v.Type().Bits())
		if v.SetFloat(f); math.IsNaN(f) || math.IsInf(f, 0) {
			return strconv.ErrRange
		}
		return err
	case v.Kind() == reflect.String:
		v.SetString(text)
	case text == "true" || text == "false":
		v.SetBool(text == "true")
	default:
		return fmt.Errorf("%q is no boolean", text)
	}
	return nil
}
