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
		return []string{"json", "validate", "binding", "default"}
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
		for _, other := range others {
			if isTypoOf(key, other) {
				return fmt.Sprintf("the tag's key %q is not read; spell it %q", other, key)
			}
		}
		if rest != "" && slices.Contains(word.FindAllString(rest, -1), key) {
			return fmt.Sprintf("the tag cannot be read from `%s` on; write %s:\"…\", with no space at the colon and only a space between keys", strings.TrimSpace(rest), key)
		}
	}
	return ""
}

// jsonOptions are those of a json tag that change what the Host does.
var jsonOptions = []string{"omitempty", "omitzero", "string", "embed"}

// uselessJSONOption describes an option of the member's json tag that its author
// expects to matter and that would do nothing, or returns "". Options that only
// other libraries know are left alone.
func (m *member) uselessJSONOption() string {
	for _, option := range m.options {
		switch {
		case option == "embed":
			// A struct that can be embedded has been, and is no member itself.
			return `the json option "embed" needs a plain struct, and no name; a record cannot have members that it does not declare, so drop the option`
		case option == "inline" && !m.Anonymous:
			return `the json option "inline" does nothing; spell it "embed", or drop it`
		case strings.HasPrefix(option, "format:"):
			return fmt.Sprintf("the json option %q does nothing; drop it, and register a conversion for another form", option)
		case slices.Contains(jsonOptions, option):
			continue
		}
		for _, known := range jsonOptions {
			if isTypoOf(known, strings.TrimSpace(option)) {
				return fmt.Sprintf("the json option %q does nothing; spell it %q", option, known)
			}
		}
	}
	return ""
}

// isTypoOf reports whether typed is word but for its case, swapped letters or,
// in a long word, one letter. A short word is one letter away from too many others.
func isTypoOf(word, typed string) bool {
	slack := len(word) / 7
	if len(typed) < len(word)-slack || len(typed) > len(word)+slack {
		return false // which spares most of set-up's calls the count
	}
	return jsonio.LetterDistance(word, strings.ToLower(typed)) <= slack
}
