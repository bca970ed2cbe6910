package middleware

import (
	"encoding/json"
	"slices"
)

// withFloats returns value with a float64 for each json.Number in it. To the
// validator a json.Number is text, so that max=10 would count its digits.
func withFloats(value any) any {
	switch v := value.(type) {
	case json.Number:
		f, _ := v.Float64() // past the range it is an infinity, which compares as it should
		return f
	case *json.Number:
		if v != nil {
			return new(withFloats(*v))
		}
	case *any:
		if v != nil {
			return new(withFloats(*v))
		}
	case [1]any:
		return [1]any{withFloats(v[0])}
	case []any:
		items := slices.Clone(v)
		for i, item := range v {
			items[i] = withFloats(item)
		}
		return items
	case map[string]any:
		if v != nil {
			members := make(map[string]any, len(v))
			for name, member := range v {
				members[name] = withFloats(member)
			}
			return members
		}
	}
	return value
}
