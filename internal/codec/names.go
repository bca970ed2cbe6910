package codec

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// SnakeCase returns the wire name of a Go name: UserIDs becomes user_ids, and
// HTTPServer http_server.
func SnakeCase(name string) string {
	runes := []rune(name)
	lower := func(i int) bool { return i < len(runes) && unicode.IsLower(runes[i]) }
	var b strings.Builder
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' {
			// The s of IDs and the v of IPv4 do not begin a word.
			suffix := lower(i+1) && !lower(i+2) && (runes[i+1] == 's' || runes[i+1] == 'v')
			if !unicode.IsUpper(runes[i-1]) || lower(i+1) && !suffix {
				b.WriteByte('_')
			}
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

var (
	// A qualified name inside a type's text, such as example.com/shop.Item.
	qualifiedName = regexp.MustCompile(`([^\[\],*\s]*)\.([\pL\pN_]+)(·\d+)?`)
	word          = regexp.MustCompile(`[\pL\pN]+`)
	typeSyntax    = strings.NewReplacer("interface {}", "any", "map[", "map of ", "[]", "list of ", "[", " of ", ",", " and ")
)

// shortName returns t as its own package would write it.
func shortName(t reflect.Type) string {
	if name := t.Name(); name != "" && !strings.Contains(name, "[") {
		return name
	}
	if t.Kind() == reflect.Struct && t.Name() == "" {
		return "struct{…}"
	}
	return qualifiedName.ReplaceAllString(t.String(), "$2")
}

// typeName returns t's name in a Descriptor: Page[shop.User] is PageOfUser.
// Each name in it is led by the last levels of its import path.
func typeName(t reflect.Type, levels int) string {
	if name := t.Name(); name == "" {
		return "Struct"
	} else if levels == 0 && !strings.ContainsAny(name, "[_") {
		return capitalize(name)
	}
	text := qualifiedName.ReplaceAllStringFunc(t.PkgPath()+"."+t.Name(), func(name string) string {
		parts := qualifiedName.FindStringSubmatch(name)
		path := strings.Split(parts[1], "/")
		return strings.Join(append(path[max(0, len(path)-levels):], parts[2]), " ")
	})
	var b strings.Builder
	for _, w := range word.FindAllString(typeSyntax.Replace(text), -1) {
		b.WriteString(capitalize(w))
	}
	return b.String()
}

// Names gives each type the shortest name that no other has. A name depends on
// which types meet, and never on their order.
func Names(unnamed []reflect.Type) map[reflect.Type]string {
	const deepest = 4
	names, taken := map[reflect.Type]string{}, map[string]bool{}
	for levels := 0; len(unnamed) > 0; levels++ {
		claims := map[string][]reflect.Type{}
		for _, t := range unnamed {
			name := typeName(t, levels%(deepest+1)) // past the deepest, import paths do not help
			claims[name] = append(claims[name], t)
		}
		unnamed = nil
		for name, types := range claims {
			switch {
			case len(types) == 1 && !taken[name] && levels <= deepest:
				names[types[0]], taken[name] = name, true
			case levels <= deepest:
				unnamed = append(unnamed, types...)
			default:
				slices.SortFunc(types, func(a, b reflect.Type) int { return cmp.Compare(outline(a), outline(b)) })
				for i, t := range types {
					names[t] = name + "_" + strconv.Itoa(i+1)
				}
			}
		}
	}
	return names
}

// outline tells apart types that have the same name, such as local ones.
func outline(t reflect.Type) string {
	parts := []string{t.PkgPath(), t.Name(), t.Kind().String()}
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			parts = append(parts, f.Name, f.Type.String(), string(f.Tag))
		}
	}
	return strings.Join(parts, " ")
}

func capitalize(text string) string {
	for _, r := range text {
		return string(unicode.ToUpper(r)) + text[len(string(r)):]
	}
	return ""
}

func sentence(text string) string { return capitalize(text) + "." }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
