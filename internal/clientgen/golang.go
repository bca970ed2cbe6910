package clientgen

import (
	_ "embed"
	"fmt"
	"go/build"
	"go/format"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wipgo/wipgo/internal/paging"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// goSupport is the part of a Go client that is the same for every Host, without its package clause.
//
//go:embed support.go.txt
var goSupport string

const (
	clientPackage = "github.com/wipgo/wipgo/client"
	wipPackage    = "github.com/wipgo/wipgo/wip"
)

var goLanguage = language{
	style:           style{capitals: strings.Fields("api cpu css dns html http https id ip json sql ssh tcp tls ttl udp ui uid uri url utf8 uuid xml")},
	reserved:        []string{"Unit"},
	reservedMethods: []string{"Object"},
	methodName:      style.upper,
	failureName: func(words string, hasPayload bool) string {
		if hasPayload {
			return words + "Error"
		}
		return "Err" + words
	},
}

// Go returns the Go client of the Interfaces, as a package of the given name.
func Go(pkg string, interfaces []Interface) (*Client, error) {
	c, err := newClient(interfaces)
	if err != nil {
		return nil, err
	}
	p := &goPrinter{model: newModel(goLanguage, c.interfaces), imports: map[string]bool{}}
	for _, client := range p.clients {
		p.client(client)
	}
	for _, t := range p.types {
		p.declaration(t)
	}
	for _, f := range p.failures {
		p.failure(f)
	}
	head := fmt.Sprintf("// %s\n\npackage %s\n\n", marker, pkg)
	formatted, err := format.Source([]byte(head + p.importDeclaration() + p.String()))
	if err != nil {
		return nil, fmt.Errorf("the generated Go is malformed: %w", err)
	}
	c.files = append(c.files, file{"wip_client.go", string(formatted)}, file{"wip_support.go", head + withUnixLines(goSupport)})
	return c, nil
}

// GoPackage returns the name of the package in dir, or one made of dir's own name if it has none yet.
func GoPackage(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if present, _ := build.ImportDir(dir, 0); present.Name != "" { // the name is there even if a file is broken
		return present.Name, nil
	}
	name := strings.ToLower(style{}.lower(filepath.Base(dir)))
	if !token.IsIdentifier(name) || name == "main" {
		name += "client"
	}
	return name, nil
}

type goPrinter struct {
	*model
	source
	imports map[string]bool
}

// use notes that the file needs a package, and returns one of its names.
func (p *goPrinter) use(path, name string) string {
	p.imports[path] = true
	return path[strings.LastIndexByte(path, '/')+1:] + "." + name
}

func (p *goPrinter) importDeclaration() string {
	var standard, others string
	for _, path := range slices.Sorted(maps.Keys(p.imports)) {
		if strings.Contains(path, ".") {
			others += strconv.Quote(path) + "\n"
		} else {
			standard += strconv.Quote(path) + "\n"
		}
	}
	return "import (\n" + standard + "\n" + others + ")\n"
}

// comment prints paragraphs. The space after the slashes keeps a line from being
// a directive, except "+build", which gofmt would make the file's build constraint.
func (p *goPrinter) comment(texts ...string) {
	for _, line := range commentLines(paragraphs(texts...)) {
		p.line("// %s", strings.ReplaceAll(line, "+build", `\u002bbuild`))
	}
}

func (p *goPrinter) client(c *interfaceClient) {
	constructor := p.names.claim("New" + c.name)
	p.line("")
	p.comment(c.name+" calls the Interface "+textview.Reference(c.Reference)+" of one Object.", docText(c.Descriptor.Documentation))
	p.line("type %s struct{ binding }\n", c.name)
	p.comment(constructor + " returns a client whose calls are conditional on the Object as it was seen.")
	p.line("func %s(object *%s) %s {", constructor, p.use(clientPackage, "Object"), c.name)
	p.line("return %s{bind(object, %q, %q)}\n}", c.name, c.Reference.Scope, c.Reference.Name)
	for _, m := range c.methods {
		p.method(c, m)
		if m.paging != nil {
			p.iterators(c, m)
		}
	}
}

func (p *goPrinter) method(c *interfaceClient, m *method) {
	args, result := "nil", "nil"
	if m.args != nil {
		args = "args"
	}
	if m.result != nil {
		result = "&result"
	}
	call := fmt.Sprintf("c.call(ctx, %q, %s, %s)", m.wireName, args, result)
	var links, cases []string
	for _, f := range m.failures {
		link, value := f.name, f.name
		if f.payload != nil {
			link, value = "*"+f.name, "new("+f.name+")"
		}
		links = append(links, "["+link+"]")
		cases = append(cases, fmt.Sprintf("\n%q: %s,", f.wireName, value))
	}
	failsWith := ""
	if len(links) > 0 {
		failsWith = "Its domain failures are " + strings.Join(links, ", ") + "."
	}
	if m.hasOutcomes {
		call = fmt.Sprintf("c.callWithOutcomes(ctx, %q, %s, %s, failures{%s\n})", m.wireName, args, result, strings.Join(cases, ""))
	}

	p.line("")
	p.comment(m.name+" calls the operation "+textview.Quote(m.wireName)+". "+m.doc, failsWith)
	if m.result == nil {
		p.line("%s error {\nreturn %s\n}", p.signature(c, m.name, m), call)
		return
	}
	p.line("%s (result %s, err error) {\nerr = %s\nreturn result, err\n}", p.signature(c, m.name, m), p.typeName(m.result), call)
}

// signature returns the start of a method that takes what m takes.
func (p *goPrinter) signature(c *interfaceClient, name string, m *method) string {
	parameters := "ctx " + p.use("context", "Context")
	if m.args != nil {
		parameters += ", args " + m.args.name
	}
	return fmt.Sprintf("func (c %s) %s(%s)", c.name, name, parameters)
}

func (p *goPrinter) iterators(c *interfaceClient, m *method) {
	page, pageFields := p.typeName(m.result), p.fieldNames(m.result.underlying())
	from, to := m.result.underlying().fields[m.paging.next], m.args.fields[m.paging.cursor]
	next := "page." + pageFields[m.paging.next]
	value := next
	switch {
	case isPointer(from) && !isPointer(to):
		value = "*" + next
	case !isPointer(from) && isPointer(to):
		value = "&" + next
	}

	p.line("")
	p.comment(m.paging.pagesMethod + " yields each result of " + m.name + ", to the last page or the first error.")
	p.line("%s %s[%s, error] {", p.signature(c, m.paging.pagesMethod, m), p.use("iter", "Seq2"), page)
	p.line("return pages(ctx, c.%s, args, func(args *%s, page %s) bool {", m.name, m.args.name, page)
	p.line("if %s {\nreturn false\n}", isLastPage(from, next))
	p.line("args.%s = %s\nreturn true\n})\n}", p.fieldNames(m.args)[m.paging.cursor], value)
	if m.paging.itemsMethod == "" {
		return
	}
	item, list := p.typeName(m.itemType()), pageFields[m.paging.items]
	p.line("")
	p.comment(m.paging.itemsMethod + " yields each element of " + list + ", page after page.")
	p.line("%s iter.Seq2[%s, error] {", p.signature(c, m.paging.itemsMethod, m), item)
	p.line("return items(c.%s(ctx, args), func(page %s) []%s { return page.%s })\n}", m.paging.pagesMethod, page, item, list)
}

// isLastPage returns the condition under which a field next_X leads nowhere.
func isLastPage(next field, expression string) string {
	kind := next.typ.underlying().kind
	switch end := paging.End(kind, next.required); {
	case end == "":
		return expression + " == nil"
	case kind == wip.KindBytes:
		return "len(" + expression + ") == 0"
	case kind == wip.KindJSON:
		return fmt.Sprintf("%s == nil || string(%[1]s) == %q", expression, end)
	case next.required:
		return expression + " == " + end
	default:
		return fmt.Sprintf("%s == nil || *%[1]s == %s", expression, end)
	}
}

func (p *goPrinter) failure(f *failure) {
	p.line("")
	p.comment(f.name + " is the domain failure " + textview.Quote(f.wireName) + ". " + f.doc)
	message := textview.Escape(f.wireName)
	if f.payload == nil {
		p.line("var %s = %s(%q)", f.name, p.use("errors", "New"), message)
		return
	}
	p.line("type %s struct{ Value %s }\n", f.name, p.typeName(f.payload))
	p.line("func (e *%s) Error() string { return %q }", f.name, message)
	p.line("func (e *%s) payload() any { return &e.Value }", f.name)
}
