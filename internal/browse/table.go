package browse

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip/textview"
)

// A Table has a row for each entry: its path, and the fields of its result or
// else the whole result. A last column "error" is there if any entry failed.
type Table struct {
	columns []string
	rows    [][]jsontext.Value // nil where a row has nothing
	rest    []Member
}

// NewTable lays out rows, with the rest of the result that they came from.
// describe words a row's error.
func NewTable(rows []Row, rest []Member, describe func(Row) string) *Table {
	t := &Table{columns: []string{"entry"}, rows: make([][]jsontext.Value, len(rows)), rest: rest}
	places := map[string]int{}
	anyFailed := false
	for _, row := range rows {
		anyFailed = anyFailed || row.Failed()
		for _, cell := range row.cells() {
			if places[cell.Name] == 0 {
				places[cell.Name] = len(t.columns)
				t.columns = append(t.columns, avoidClash(cell.Name, "entry", "error"))
			}
		}
	}
	if anyFailed {
		t.columns = append(t.columns, "error")
	}
	for i, row := range rows {
		cells := make([]jsontext.Value, len(t.columns))
		cells[0] = jsonio.AppendLabel(nil, string(row.Entry))
		for _, cell := range row.cells() {
			cells[places[cell.Name]] = cell.Value
		}
		if row.Err != nil {
			cells[len(cells)-1] = jsonio.AppendLabel(nil, describe(row))
		} else if row.Failed() {
			cells[len(cells)-1] = row.Result.Value
		}
		t.rows[i] = cells
	}
	return t
}

func (row Row) cells() []Member {
	switch {
	case row.Failed() || row.Result.Payload == nil:
		return nil
	case row.Result.Fields != nil:
		return row.Result.Fields
	}
	return []Member{{"result", row.Result.Payload}}
}

// avoidClash renames a Host's field that has one of the table's own names.
func avoidClash(name, own, otherOwn string) string {
	if name == own || name == otherOwn {
		return "result." + name
	}
	return name
}

// JSON returns {"columns": […], "rows": [[…], …]} with the rest of the result
// beside them, on one line. A cell with nothing in it is null.
func (t *Table) JSON() jsontext.Value {
	columns, rows := make([]jsontext.Value, len(t.columns)), make([]jsontext.Value, len(t.rows))
	for i, name := range t.columns {
		columns[i] = jsonio.AppendLabel(nil, name)
	}
	cells := make([]jsontext.Value, len(t.columns))
	for i, row := range t.rows {
		for j, cell := range row {
			cells[j] = cell
			if cell == nil {
				cells[j] = jsontext.Value("null")
			}
		}
		rows[i] = List(cells)
	}
	members := []Member{{"columns", List(columns)}, {"rows", List(rows)}}
	for _, member := range t.rest {
		members = append(members, Member{avoidClash(member.Name, "columns", "rows"), member.Value})
	}
	return Compact(Object(members))
}

// maxAligned is the widest cell that widens its column. A longer one is printed
// whole and shifts only its own row, or one file's text would pad all the others.
const maxAligned = 72

// Text returns the table in aligned columns that are safe for a terminal, with
// the rest of the result below.
func (t *Table) Text() string {
	lines := make([][]string, 1+len(t.rows))
	for _, name := range t.columns {
		lines[0] = append(lines[0], textview.Escape(name))
	}
	for i, row := range t.rows {
		for _, cell := range row {
			lines[1+i] = append(lines[1+i], cellText(cell))
		}
	}
	widths := make([]int, len(t.columns))
	for _, cells := range lines {
		for i, cell := range cells {
			if width := utf8.RuneCountInString(cell); width <= maxAligned {
				widths[i] = max(widths[i], width)
			}
		}
	}

	var text strings.Builder
	for _, cells := range lines {
		var line []byte
		for i, cell := range cells {
			line = fmt.Appendf(line, "%-*s  ", widths[i], cell)
		}
		text.Write(bytes.TrimRight(line, " "))
		text.WriteByte('\n')
	}
	for _, member := range t.rest {
		text.WriteString(textview.Escape(member.Name) + ": " + cellText(member.Value) + "\n")
	}
	return text.String()
}

// cellText shows a string without its quotes, and anything else as JSON.
func cellText(value jsontext.Value) string {
	if text, err := jsontext.AppendUnquote(nil, value); err == nil {
		return textview.Escape(string(text))
	}
	return textview.JSON(Compact(value))
}

// Compact returns valid JSON without its white space. Numbers keep their digits.
func Compact(value jsontext.Value) jsontext.Value {
	compact := value.Clone()
	_ = compact.Compact() // it is valid, or empty and stays so
	return compact
}
