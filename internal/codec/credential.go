package codec

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A database model's password or key is easily reached through another type's
// pointer, unseen by whoever registers that type. So a result may hold text whose
// name says that it is a credential only if someone has asked for that.

var (
	// credentialName matches a name in snake_case that ends in a credential, perhaps
	// followed by how it is stored: api_key, client_secret, token_hash.
	credentialName = regexp.MustCompile(`(^|_)(` +
		`secret|token|credential|dsn|pwd|jwt|(api|private|secret|access|signing|encryption|master|session|auth|hmac)_?key|` +
		`(access|refresh|auth|api)token|clientsecret|conn(ection)?_?string|(database|db)_ur[il]` +
		`)s?(_(hash|hashed|digest|salt|value|encrypted|enc|plain|plaintext|raw|pem|der|hex|base64|b64|bytes|data|string|str))*_?\d*$`)
	// passwordName matches wherever the word stands, as in password_reset_code.
	passwordName = regexp.MustCompile(`password|passwd|passphrase`)
	// aboutCredential matches a name for a fact about one, such as password_changed_at.
	aboutCredential = regexp.MustCompile(`_(at|date|time|expiry|expires|id|name|type|kind|status|policy|strength|algorithm|file|path|ref)$`)
	// pagingToken matches the tokens that only mark a place in a list.
	pagingToken = regexp.MustCompile(`(^|_)(page|paging|pagination|next|prev|previous|continuation|continue|cursor|resume|sync)_tokens?$`)
)

// namesCredential reports whether a name, in Go or on the wire, says that it is a credential.
func namesCredential(name string) bool {
	name = strings.Join(word.FindAllString(SnakeCase(name), -1), "_")
	if pagingToken.MatchString(name) || aboutCredential.MatchString(name) {
		return false
	}
	return credentialName.MatchString(name) || passwordName.MatchString(name)
}

// exposesCredential reports whether m looks like a credential that nobody has asked to publish.
func (c *Catalog) exposesCredential(m *member) bool {
	if m.revealed || m.wipTag().Reveal || c.of(m.owner).Fields[m.Name].Reveal {
		return false
	}
	// A cursor may be called Token in Go, and next_token on the wire.
	isCursor := pagingToken.MatchString(SnakeCase(m.name))
	return (namesCredential(m.name) || namesCredential(m.Name) && !isCursor) && c.showsText(m.Type, nil)
}

// showsText reports whether t is a string or bytes, or a pointer, wrapper or
// collection of them, that reaches the caller as it is.
func (c *Catalog) showsText(t reflect.Type, outer []reflect.Type) bool {
	if c.of(t).reshapes() || slices.Contains(outer, t) {
		return false
	}
	outer = append(outer, t)
	switch w := wrapperOf(t); {
	case t.Kind() == reflect.String:
		sample := reflect.New(t).Elem()
		fillSample(sample)
		return !masks(sample)
	case w != nil:
		return c.showsText(w.value.Type, outer) && (w.value.Type.Kind() != reflect.String || !masks(w.sample(t)))
	case isPatch(t):
		return c.showsText(t.Field(0).Type, outer)
	case isCollection(t) && t.Elem().Kind() == reflect.Uint8:
		return true
	case isCollection(t) || t.Kind() == reflect.Pointer:
		return c.showsText(t.Elem(), outer)
	}
	return t == urlType
}

// masks reports whether a value that holds sampleText is written without it: shorter,
// or with stars. An encoding of the text, such as hex, is no mask.
func masks(sample reflect.Value) bool {
	written := tryMarshal(sample)
	if written == nil || bytes.Contains(written, []byte("0123456789")) {
		return false
	}
	return len(written) < len(sampleText) || bytes.Contains(written, []byte("***"))
}

func credentialAdvice(m *member) string {
	switch isResult := m.embedders == nil; {
	case isResult:
		return fmt.Sprintf("to publish it, add registry.Reveal(%q)", m.Name)
	case m.owner.Name() == "":
		return "leave it out with `json:\"-\"`, or publish it with `wip:\"reveal\"`"
	}
	return fmt.Sprintf("leave it out with `json:\"-\"` or registry.For[%s](registry.OmitFields(%q)), or publish it with `wip:\"reveal\"` or registry.For[%[1]s](registry.Reveal(%[2]q))",
		shortName(m.owner), m.Name)
}

// checkRevealed reports the names given to registry.Reveal that name nothing in t.
func (c *compiler) checkRevealed(t reflect.Type, notes *Notes) {
	var results []string
	for _, method := range notes.Methods {
		results = append(results, method.Results...)
	}
	for _, name := range notes.Revealed {
		if !slices.Contains(results, name) {
			c.mistake(t, "registry.Reveal", "%s has no field or named result %q; use the name in Go, and for a field of another struct put the option inside registry.For",
				shortName(Pointee(t)), name)
		}
	}
}
