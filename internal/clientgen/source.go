package clientgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// A source is a file that is being printed.
type source struct{ strings.Builder }

func (s *source) line(format string, args ...any) {
	fmt.Fprintf(s, format+"\n", args...)
}

// docText returns documentation as paragraphs.
func docText(doc *wip.Doc) string {
	if doc == nil {
		return ""
	}
	return paragraphs(doc.Summary, doc.Details.Value)
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return strings.TrimSpace(text) == "" }), "\n\n")
}

// commentWidth is where a long line of a comment is broken.
const commentWidth = 96

// commentLines returns text as lines in which no character ends a line, hides
// text or reorders it. What else has a meaning in a comment is each language's to escape.
func commentLines(text string) (lines []string) {
	plain := strings.NewReplacer("\t", "    ", "\ufeff", `\ufeff`) // Go allows no byte order mark, even in a comment
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = textview.Escape(plain.Replace(strings.TrimRight(line, " \t\r\n")))
		isIndented := strings.HasPrefix(line, " ") // such as code, which must stay as it is
		for len(line) > commentWidth && !isIndented {
			at := strings.LastIndexByte(line[:commentWidth], ' ')
			if at < 0 {
				break
			}
			lines, line = append(lines, strings.TrimRight(line[:at], " ")), strings.TrimLeft(line[at:], " ")
		}
		lines = append(lines, line)
	}
	return lines
}
