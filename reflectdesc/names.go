package reflectdesc

import (
	"reflect"
	"regexp"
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

func capitalize(text string) string {
	for _, r := range text {
		return string(unicode.ToUpper(r)) + text[len(string(r)):]
	}
	return ""
}

func sentence(text string) string { return capitalize(text) + "." }

func count(n int, noun string) string { return counted(strconv.Itoa(n), noun) }

func counted(n, noun string) string {
	if n == "1" {
		return n + " " + noun
	}
	return n + " " + noun + "s"
}
