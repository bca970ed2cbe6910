package browse

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

var noTypes = wip.NewSchema(new(wip.Descriptor))

// ParsePath reads a path as people and models type it: as a lenient walk reads
// an entry, without its first slash, or in the quotes that it is printed in.
func ParsePath(typed string) (wip.Path, error) {
	if typed == "" { // more likely an unset variable than the root
		return "", errors.New("the path is empty; the root is /")
	}
	if strings.HasPrefix(typed, `"/`) {
		typed = unquote(typed)
	}
	entry, err := noTypes.Text(&wip.Type{Kind: wip.KindEntry}, "/"+typed)
	return wip.Path(unquote(string(entry))), err
}

// unquote returns what a JSON string holds, and any other text as it is.
func unquote(text string) string {
	if unquoted, err := jsontext.AppendUnquote(nil, text); err == nil {
		return string(unquoted)
	}
	return text
}

const quotedPattern = `"(?:[^"\\]|\\.)*"`

var referencePattern = regexp.MustCompile(`^(` + quotedPattern + `|[^"]*)::(` + quotedPattern + `|[^"#]+)(?:#(.+))?$`)

// ParseReference reads scope::name or scope::name#operation as signatures show
// them: any part may be quoted, and so may the whole.
func ParseReference(typed string) (ref wip.Reference, operation string, ok bool) {
	parts := referencePattern.FindStringSubmatch(unquote(typed))
	if parts == nil {
		return ref, "", false
	}
	scope, err := ParsePath(parts[1])
	return wip.Reference{Scope: scope, Name: unquote(parts[2])}, unquote(parts[3]), err == nil
}

// maxNearDepth bounds the requests that one absent path costs.
const maxNearDepth = 32

// NearPath looks for an Object whose path reads like one that is absent: its
// names differ only in how accents are encoded, or in the kind of their spaces.
// It returns that path in quotes that show the difference and that [ParsePath] reads.
func NearPath(ctx context.Context, host wip.Host, absent wip.Path) (string, bool) {
	names := strings.Split(string(absent), "/")[1:]
	if len(names) > maxNearDepth || !mayHaveLookalike(string(absent)) {
		return "", false
	}
	near := wip.Root
	for _, name := range names {
		if mayHaveLookalike(name) {
			name = nearName(ctx, host, near, name)
		}
		near = near.Child(name)
	}
	if near == absent || !exists(ctx, host, near) {
		return "", false
	}
	return asciiQuote(string(near)), true
}

func mayHaveLookalike(text string) bool {
	return strings.ContainsFunc(text, func(c rune) bool { return c == ' ' || c > unicode.MaxASCII })
}

func exists(ctx context.Context, host wip.Host, path wip.Path) bool {
	_, err := host.Observe(ctx, path, 0)
	return err == nil
}

// nearName returns the name of parent's child that reads like name, or else name.
// A large directory lists no children, so the usual spellings are tried first.
func nearName(ctx context.Context, host wip.Host, parent wip.Path, name string) string {
	plain := plainName(name)
	spellings := []string{name, plain, norm.NFD.String(plain)}
	if i := strings.LastIndexByte(plain, ' '); i >= 0 { // as before the AM or PM of a screenshot's name
		spellings = append(spellings, plain[:i]+"\u202f"+plain[i+1:])
	}
	tried := map[string]bool{}
	for _, spelling := range spellings {
		if !tried[spelling] && exists(ctx, host, parent.Child(spelling)) {
			return spelling
		}
		tried[spelling] = true
	}
	listing, _ := host.Observe(ctx, parent, 1) // without one there is just no offer
	for _, child := range listing.Children {
		if plainName(child.Object.Name) == plain {
			return child.Object.Name
		}
	}
	return name
}

// plainName returns a name as a keyboard types it.
func plainName(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Zs, c) {
			return ' '
		}
		return c
	}, norm.NFC.String(name))
}

// asciiQuote returns a JSON string that survives being copied and typed again.
func asciiQuote(text string) string {
	var quoted strings.Builder
	for _, unit := range utf16.Encode([]rune(textview.Quote(text))) {
		if unit > unicode.MaxASCII || unit == '\'' { // which would end a shell's quotes
			fmt.Fprintf(&quoted, `\u%04x`, unit)
		} else {
			quoted.WriteByte(byte(unit))
		}
	}
	return quoted.String()
}
