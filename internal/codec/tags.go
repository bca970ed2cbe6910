package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
)

// splitTag returns the keys of the key:"value" pairs at the start of a tag, and what follows them.
func splitTag(tag string) (keys []string, rest string) {
	for {
		key, value, _ := strings.Cut(strings.TrimLeft(tag, " "), ":")
		quoted, err := strconv.QuotedPrefix(value)
		if err != nil || quoted[0] != '"' || strings.ContainsAny(key, " \t,;\"") {
			return keys, tag
		}
		keys, tag = append(keys, key), value[len(quoted):]
	}
}

// tagKeys returns the keys whose loss would publish a field, or let an argument go unchecked.
func (c *compiler) tagKeys() []string {
	if c.dir == inward && !c.loose {
		return []string{"json", "validate", "default"}
	}
	return []string{"json"}
}

// tagTypo describes how one of the keys is miswritten, which reflect passes over
// in silence, or returns "". The tags of other libraries are left alone.
func tagTypo(tag reflect.StructTag, keys ...string) string {
	others, rest := splitTag(string(tag))
	for _, key := range keys {
		if _, read := tag.Lookup(key); read {
			continue
		}
		slack := len(key) / 7 // a short word is one letter away from too many others
		for _, other := range others {
			if jsonio.Unlikeness(key, strings.ToLower(other)) <= slack {
				return fmt.Sprintf("the tag's key %q is not read; spell it %q", other, key)
			}
		}
		if rest != "" && slices.Contains(word.FindAllString(rest, -1), key) {
			return fmt.Sprintf("the tag cannot be read from `%s` on; write %s:\"…\", with no space at the colon and only a space between keys", strings.TrimSpace(rest), key)
		}
	}
	return ""
}

// holdsPassword reports whether a field that nobody has named for the wire
// looks like a password or its hash. Such a field of a database model is easily
// reached through another type's pointer, unseen by whoever registers that.
func (m *member) holdsPassword() bool {
	t := Pointee(m.Type)
	if null := nullShape(t); null != nil {
		t = null.Field(0).Type
	}
	holdsText := t.Kind() == reflect.String || isCollection(t) && t.Elem().Kind() == reflect.Uint8
	return holdsText && !m.tagged && !m.wipTag().Reveal && m.owner.Name() != "" && slices.ContainsFunc(strings.Split(m.name, "_"), func(word string) bool {
		return word == "password" || word == "passwd" || word == "passphrase"
	})
}

var tagSlip = tagTypo // as layout.go still calls it
