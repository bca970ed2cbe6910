package codec

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// A Role is what a wip tag makes of a field.
type Role string

// The roles. A field with none is plain data.
const (
	RoleOmitted  Role = "-"        // neither published nor state
	RoleChild    Role = "child"    // a child, or a plain parent of children
	RoleChildren Role = "children" // a collection whose items are the holder's children
	RoleKey      Role = "key"      // names its struct among a slice's children
)

// A Tag is a field's wip tag, such as `wip:"child,name=inbox"` or `wip:"volatile,reveal"`.
type Tag struct {
	Role     Role
	Volatile bool // the field is never state
	Reveal   bool // it is published although it looks like a credential

	// These are options of RoleChild and RoleChildren.
	Name     string // of the child
	KeyField string // the field of an item that names it
	Unlisted bool
}

// IsChild reports whether the field holds a child or children.
func (t Tag) IsChild() bool { return t.Role == RoleChild || t.Role == RoleChildren }

// ParseTag reads the wip key of a field's tags. Its words may come in any order.
// Beside an error, which does not name the field, it returns what it could read.
func ParseTag(tags reflect.StructTag) (Tag, error) {
	var tag Tag
	text := tags.Get("wip")
	if text == "" {
		if typo := tagTypo(tags, "wip"); typo != "" {
			return tag, errors.New(typo)
		}
		return tag, nil
	}
	var unknown, childOptions []string
	for word := range strings.SplitSeq(text, ",") {
		word = strings.TrimSpace(word)
		option, value, hasValue := strings.Cut(word, "=")
		switch role := Role(word); {
		case role == RoleOmitted || role == RoleChild || role == RoleChildren || role == RoleKey:
			if tag.Role != "" {
				return tag, fmt.Errorf("its wip tag has both %q and %q; keep one", tag.Role, role)
			}
			tag.Role = role
		case word == "volatile":
			tag.Volatile = true
		case word == "reveal":
			tag.Reveal = true
		case word == "unlisted":
			tag.Unlisted, childOptions = true, append(childOptions, word)
		case option == "name" && hasValue && value != "":
			tag.Name, childOptions = value, append(childOptions, word)
		case option == "key" && hasValue && value != "":
			tag.KeyField, childOptions = value, append(childOptions, word)
		default:
			unknown = append(unknown, word)
		}
	}
	switch {
	case len(unknown) > 0 && tag.IsChild():
		return tag, fmt.Errorf("unknown option %q in its wip tag; use name=…, key=… or unlisted", unknown[0])
	case len(unknown) > 0:
		return tag, fmt.Errorf("unknown tag `wip:%q`; use child, children, key, volatile, reveal or -", unknown[0])
	case len(childOptions) > 0 && !tag.IsChild():
		return tag, fmt.Errorf("%q in its wip tag applies only to children; add child or children, or drop it", childOptions[0])
	}
	return tag, nil
}
