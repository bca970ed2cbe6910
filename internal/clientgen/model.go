package clientgen

import (
	"github.com/wipgo/wipgo/wip"
)

// A model is a whole client, with an identifier for all that it declares.
type model struct {
	style style
	names namespace // of the package or module

	clients  []*interfaceClient
	types    []*dataType // those that have a name
	failures []*failure

	// Interfaces often declare the same type or domain failure, which then becomes one.
	structures     map[string]structure
	sharedTypes    map[sharedKey]*dataType
	sharedFailures map[sharedKey]*failure
}

type sharedKey struct {
	wireName  string
	structure structure
}

// An interfaceClient is the type whose methods are one Interface's operations.
type interfaceClient struct {
	Interface
	name    string
	methods []*method
}

// A language is what the model must know of one.
type language struct {
	style           style
	reserved        []string // in the package or module
	reservedMethods []string
	methodName      func(style, ...string) string
	// failureName returns a domain failure's identifier, from words that join has made.
	failureName func(words string, hasPayload bool) string
}

// newModel hands out identifiers in rounds, so that the names that the Host
// chose are never taken by those that are only derived from others.
func newModel(lang language, interfaces []Interface) *model {
	m := &model{
		style: lang.style, names: newNamespace(lang.reserved...),
		structures: map[string]structure{}, sharedTypes: map[sharedKey]*dataType{}, sharedFailures: map[sharedKey]*failure{},
	}
	var builders []*builder
	for _, iface := range interfaces {
		ref := iface.Reference
		name := m.names.claim(m.style.upper(ref.Name, "client"), m.style.upper(string(ref.Scope), ref.Name, "client"))
		m.clients = append(m.clients, &interfaceClient{Interface: iface, name: name})
		builders = append(builders, newBuilder(m, lang, iface))
	}
	for _, b := range builders {
		b.nameDeclarations()
	}
	for i, b := range builders {
		b.defineDeclarations()
		m.clients[i].methods = b.methods()
	}
	return m
}

// A builder adds one Interface to a model.
type builder struct {
	*model
	Interface
	lang   language
	schema *wip.Schema

	declared    map[string]*dataType
	own         []*wip.TypeDecl // the declarations that no earlier Interface has
	built       map[*wip.Type]*dataType
	structureOf map[*wip.Type]structure
}

func newBuilder(m *model, lang language, iface Interface) *builder {
	return &builder{
		model: m, Interface: iface, lang: lang, schema: wip.NewSchema(iface.Descriptor),
		declared: map[string]*dataType{}, built: map[*wip.Type]*dataType{}, structureOf: map[*wip.Type]structure{},
	}
}

// claimName takes an identifier made of the words, with the Interface's name
// before them if another Interface has it already.
func (b *builder) claimName(words ...string) string {
	return b.names.claim(b.style.upper(words...), b.style.upper(append([]string{b.Reference.Name}, words...)...))
}
