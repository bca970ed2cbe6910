package gen

import (
	"cmp"
	"go/ast"
	doccomment "go/doc/comment"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A comment is what stands above a declaration, and at the end of its line.
type comment struct{ above, trailing *ast.CommentGroup }

// indexComments files the comments of types, constants, methods and fields.
func indexComments(file *ast.File, index map[token.Pos]comment) {
	add := func(above, trailing *ast.CommentGroup, names ...*ast.Ident) {
		for _, name := range names {
			if name != nil && (above != nil || trailing != nil) {
				index[name.Pos()] = comment{above, trailing}
			}
		}
	}
	for decl, spec := range specs(file) {
		var shared *ast.CommentGroup // a block's comment is about no one member
		if len(decl.Specs) == 1 {
			shared = decl.Doc
		}
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			add(cmp.Or(spec.Doc, shared), spec.Comment, spec.Name)
		case *ast.ValueSpec:
			add(cmp.Or(spec.Doc, shared), spec.Comment, spec.Names...)
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add(node.Doc, nil, node.Name)
		case *ast.Field:
			add(node.Doc, node.Comment, node.Names...)
			if len(node.Names) == 0 { // an embedded field
				add(node.Doc, node.Comment, typeIdent(node.Type))
			}
		case *ast.BlockStmt:
			return false
		}
		return true
	})
}

// text returns the comment on name as documentation for a Descriptor.
func (c comment) text(name string) string {
	return cmp.Or(prose(c.above.Text(), name), prose(c.trailing.Text(), name))
}

// toolLine matches the lines for tools that [ast.CommentGroup.Text] keeps.
var toolLine = regexp.MustCompile(`(?m)^[ \t]*(nolint\b|#nosec\b|wip:[a-z]|\+[a-z][\w.-]*[:=]|\+(optional|required)$).*\n| *// ?nolint\b.*`)

// grpcPreamble matches what protoc-gen-go-grpc writes above a service's own comment.
var grpcPreamble = regexp.MustCompile(`^\w+ is the server API for \w+ service\.\nAll implementations (must|should) embed \w+\sfor forward compatibility\.?\n`)

// prose turns the text of the Go comment on name into plain paragraphs for callers.
func prose(text, name string) string {
	text = grpcPreamble.ReplaceAllString(text, "")
	if text == "" {
		return ""
	}
	// Every [Name] counts as a link, and so loses its brackets.
	parser := doccomment.Parser{LookupSym: func(_, _ string) bool { return true }}
	text = qualifiedLink.ReplaceAllString(toolLine.ReplaceAllString(text, ""), "$1$2")
	printer := doccomment.Printer{TextWidth: -1}
	paragraphs := strings.Split(strings.TrimSpace(string(printer.Text(parser.Parse(text)))), "\n\n")
	paragraphs[0] = withoutName(paragraphs[0], name)

	// Signatures show only the first paragraph, and a caller must not miss this one.
	if i := slices.IndexFunc(paragraphs, func(p string) bool { return strings.HasPrefix(p, "Deprecated:") }); i > 0 {
		paragraphs[0] += " " + paragraphs[i]
		paragraphs = slices.Delete(paragraphs, i, i+1)
	}
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}

var (
	qualifiedLink = regexp.MustCompile(`(^|[\s(])\[\*?([a-z]\w*(?:\.[A-Z]\w*)+)\]`)
	copula        = regexp.MustCompile(`^( (is|are)|:| [-–—])\s+`)
	predicate     = regexp.MustCompile(`^ (?:[a-z]+ly |also |always |never )?([a-z-]+[^\Wisu]s|has|must|may|can|cannot|will|should)(?:[,.]|$| (\w*))`)
	plainWord     = regexp.MustCompile(`^[A-Z][a-z]+$`)

	// Verbs that are seldom plural nouns, and words that seldom follow one.
	plainVerbs = strings.Fields(`has does must may can cannot will should returns says tells holds gives gets makes creates
		adds removes deletes describes contains represents specifies defines indicates provides takes keeps finds
		reads writes sets sends binds puts moves opens closes runs starts stops picks leads hides shows answers`)
	afterVerbs = strings.Fields("a an the it its their this all every each one no whether how what up")
)

// isPredicate reports whether rest goes on from subject with a verb. A wrong yes
// would turn "Delete files in the trash" into "Files in the trash", so a subject
// that is one plain word, and reads well if it stays, needs more than a final s.
func isPredicate(subject, rest string) bool {
	match := predicate.FindStringSubmatch(rest)
	if match == nil {
		return false
	}
	verb, next := match[1], match[2]
	return !plainWord.MatchString(subject) || strings.HasPrefix(verb, strings.ToLower(subject)) ||
		slices.Contains(plainVerbs, verb) || slices.Contains(afterVerbs, next)
}

// withoutName drops the Go name that a comment starts with, where it is the
// sentence's subject: "Add adds one" becomes "Adds one", and "A Task is a thing"
// "A thing". "Name of the task" stays as it is.
func withoutName(text, name string) string {
	for _, article := range []string{"", "A ", "An ", "The "} {
		rest, ok := strings.CutPrefix(text, article+name)
		switch {
		case !ok:
		case strings.Trim(rest, ". ") == "":
			return ""
		case copula.MatchString(rest):
			return capitalize(copula.ReplaceAllString(rest, ""))
		case isPredicate(article+name, rest):
			return capitalize(rest[1:])
		}
	}
	return capitalize(text)
}

// capitalize leaves alone a first word such as iOS, max_size or a.txt.
func capitalize(text string) string {
	word, _, _ := strings.Cut(text, " ")
	word = strings.TrimRight(word, ".,;:")
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) && r != '-' }) {
		return text
	}
	runes := []rune(text)
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}
