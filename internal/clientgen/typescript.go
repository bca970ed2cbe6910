package clientgen

import (
	_ "embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/jsruntime"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// tsRuntimeTypes declares the runtime to a project that does not read JavaScript.
//
//go:embed wip.d.ts
var tsRuntimeTypes string

var tsLanguage = language{
	// The globals that the client uses, or that the compiler's output does.
	reserved: strings.Fields("Array AsyncGenerator Date Error Map Object Promise Record Set Symbol Uint8Array"),
	// An object with a method "then" passes for a Promise, and could never be awaited.
	reservedMethods: strings.Fields("constructor object then toJSON toString valueOf"),
	methodName:      style.lower,
	failureName:     func(words string, _ bool) string { return words + "Error" },
}

// TypeScript returns the TypeScript client of the Interfaces: index.ts, and the runtime in wip/.
func TypeScript(interfaces []Interface) (*Client, error) {
	c, err := newClient(interfaces)
	if err != nil {
		return nil, err
	}
	p := &tsPrinter{model: newModel(tsLanguage, c.interfaces)}
	p.line("// %s\n", marker)
	p.line(`import * as wip from "./wip/wip.js";` + "\n")
	p.line(`export * from "./wip/wip.js";`)
	expectations := make([]string, len(p.clients))
	for i, client := range p.clients {
		expectations[i] = p.names.claim(p.style.lower(strings.TrimSuffix(client.name, "Client"), "signatures"))
		p.client(client, expectations[i])
	}
	for _, t := range p.types {
		p.declaration(t)
	}
	for _, f := range p.failures {
		p.failure(f)
	}
	p.line("\n// What the clients above were generated from. A call is not sent if the Host has changed its signature.")
	for i, client := range p.clients {
		p.expectation(client, expectations[i])
	}
	runtime, err := runtimeFiles()
	c.files = append(append(c.files, file{"index.ts", p.String()}), runtime...)
	return c, err
}

func runtimeFiles() ([]file, error) {
	files := []file{
		{"wip/package.json", fmt.Sprintf("{\n  \"description\": %q,\n  \"type\": \"module\"\n}\n", marker)},
		{"wip/wip.d.ts", "// " + marker + "\n\n" + withUnixLines(tsRuntimeTypes)},
	}
	modules, err := fs.Glob(jsruntime.FS(), "*.js")
	if err != nil {
		return nil, err
	}
	for _, name := range modules {
		code, err := fs.ReadFile(jsruntime.FS(), name)
		if err != nil {
			return nil, err
		}
		// The project's own compiler options, which may be any, must not judge the runtime.
		files = append(files, file{"wip/" + name, "// " + marker + "\n// @ts-nocheck\n\n" + withUnixLines(string(code))})
	}
	return files, nil
}

type tsPrinter struct {
	*model
	source
}

// atTag matches where a Host's text would give the compiler an order, such as @internal or @ts-ignore.
var atTag = regexp.MustCompile(`(^|[^\pL\pN])@`)

// comment prints the Host's text, and then the generator's own tags.
func (p *tsPrinter) comment(indent, text string, tags ...string) {
	lines := commentLines(text)
	for i, line := range lines {
		lines[i] = atTag.ReplaceAllString(strings.ReplaceAll(line, "*/", `*\/`), `$1&#64;`)
	}
	switch lines = append(lines, tags...); len(lines) {
	case 0:
	case 1:
		p.line("%s/** %s */", indent, lines[0])
	default:
		p.line("%s/**", indent)
		for _, line := range lines {
			p.line("%s%s", indent, strings.TrimRight(" * "+line, " "))
		}
		p.line("%s */", indent)
	}
}

func (p *tsPrinter) client(c *interfaceClient, expectation string) {
	p.line("")
	p.comment("", paragraphs("Calls the Interface "+textview.Reference(c.Reference)+" of one Object.", docText(c.Descriptor.Documentation)))
	p.line("export class %s {", c.name)
	p.line("  readonly object: wip.WipObject;\n")
	p.line("  /** Calls are conditional on the Object as it was seen. */")
	p.line("  constructor(object: wip.WipObject) {\n    this.object = object;\n  }")
	for _, m := range c.methods {
		p.method(m, expectation)
	}
	p.line("}")
}

func (p *tsPrinter) method(m *method, expectation string) {
	parameters, args := "options?: wip.RequestOptions", "{}"
	if m.args != nil {
		mark := "?"
		if slices.ContainsFunc(m.args.fields, func(f field) bool { return f.required }) {
			mark = ""
		}
		parameters, args = "args"+mark+": "+m.args.name+", "+parameters, "args"
	}
	var throws, classes []string
	for _, f := range m.failures {
		throws, classes = append(throws, "@throws {"+f.name+"}"), append(classes, f.name)
	}
	options := "...options, expect: " + expectation
	if len(classes) > 0 {
		options += ", failures: [" + strings.Join(classes, ", ") + "]"
	}
	passed := fmt.Sprintf("%s, %s, { %s }", textview.Quote(m.wireName), args, options)
	result := "void"
	if m.result != nil {
		result = tsTypeName(m.result)
	}

	p.line("")
	p.comment("  ", m.doc, throws...)
	p.line("  %s(%s): Promise<%s> {\n    return this.object.call(%s);\n  }", m.name, parameters, result, passed)
	if m.paging == nil {
		return
	}
	p.line("\n  /** Yields each result of {@link %s}, to the last page. */", m.name)
	p.line("  %s(%s): AsyncGenerator<%s, void> {\n    return this.object.pages(%s);\n  }", m.paging.pagesMethod, parameters, result, passed)
	if m.paging.itemsMethod == "" {
		return
	}
	list := m.result.underlying().fields[m.paging.items]
	access := "page[" + textview.Quote(list.wireName) + "]"
	if plainProperty.MatchString(list.wireName) {
		access = "page." + list.wireName
	}
	if !list.required {
		access += " ?? []"
	}
	p.line("")
	p.comment("  ", "Yields each element of `"+tsProperty(list.wireName)+"`, page after page.")
	p.line("  async *%s(%s): AsyncGenerator<%s, void> {", m.paging.itemsMethod, parameters, tsTypeName(m.itemType()))
	p.line("    for await (const page of this.%s(args, options)) yield* %s;\n  }", m.paging.pagesMethod, access)
}

func (p *tsPrinter) failure(f *failure) {
	name, payload := textview.Quote(f.wireName), "undefined"
	if f.payload != nil {
		payload = tsTypeName(f.payload)
	}
	p.line("")
	p.comment("", "The domain failure "+name+". "+f.doc)
	p.line("export class %s extends wip.DomainFailure<%s, %s> {\n  static readonly case = %[2]s;\n}", f.name, name, payload)
}

// expectation prints a Descriptor with a declaration on each line.
func (p *tsPrinter) expectation(c *interfaceClient, name string) {
	p.line("\nconst %s = wip.expect({ scope: %s, name: %s }, {", name, textview.Quote(string(c.Reference.Scope)), textview.Quote(c.Reference.Name))
	p.line("  types: [")
	for _, decl := range c.Descriptor.Types {
		p.line("    { name: %s, definition: %s },", textview.Quote(decl.Name), typeLiteral(&decl.Definition))
	}
	p.line("  ],\n  operations: [")
	for _, op := range c.Descriptor.Operations {
		var bare wip.Operation
		bare.SetReadOnly(op.ReadOnly())
		mark := ""
		if bare.Documentation != nil {
			mark = ", documentation: { summary: " + textview.Quote(bare.Documentation.Summary) + " }"
		}
		p.line("    { name: %s%s, parameters: %s, returns: { type: %s } },", textview.Quote(op.Name), mark, fieldsLiteral(op.Parameters), typeLiteral(&op.Returns.Type))
	}
	p.line("  ],\n});")
}
