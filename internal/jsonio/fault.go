package jsonio

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Fault is a value that does not fit its type, and where it lies.
type Fault struct {
	Problem string
	steps   []string // innermost first
}

// Faultf returns a Fault at the value being read or written.
func Faultf(format string, args ...any) error {
	return &Fault{Problem: fmt.Sprintf(format, args...)}
}

// Where returns the Fault's place, such as "tasks[3].title".
func (f *Fault) Where() string {
	var b strings.Builder
	for _, step := range slices.Backward(f.steps) {
		b.WriteString(step)
	}
	return strings.TrimPrefix(b.String(), ".")
}

func (f *Fault) Error() string {
	if len(f.steps) == 0 {
		return f.Problem
	}
	return f.Where() + ": " + f.Problem
}

// InMember notes that err, if it is a Fault, lies inside the named member.
func InMember(err error, name string) error { return within(err, ".", name, "") }

// InItem notes that err, if it is a Fault, lies inside item i of a list.
func InItem(err error, i int) error { return InKey(err, strconv.Itoa(i)) }

// InKey notes that err, if it is a Fault, lies under a key of a map.
func InKey(err error, key string) error { return within(err, "[", key, "]") }

func within(err error, before, step, after string) error {
	if f, ok := errors.AsType[*Fault](err); ok {
		f.steps = append(f.steps, before+step+after)
	}
	return err
}

// Clip shortens text to at most limit bytes, at a character's boundary.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := limit - len("…")
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// Show quotes a stranger's text for a message: short, and free of control
// characters.
func Show[T ~string | ~[]byte](text T) string {
	const limit = 120
	return strconv.Quote(Clip(string(text[:min(len(text), limit+1)]), limit))
}

// Choices lists names for a message, starting with the one most like got.
func Choices(names []string, got []byte) string {
	if len(names) == 0 {
		return "none"
	}
	const shown = 12
	typed := strings.ToLower(string(got[:min(len(got), 64)]))
	best := slices.MinFunc(names, func(a, b string) int { return LetterDistance(a, typed) - LetterDistance(b, typed) })
	list := []string{Show(best)}
	for _, name := range names {
		if len(list) == shown {
			return strings.Join(list, ", ") + ", …"
		}
		if name != best {
			list = append(list, Show(name))
		}
	}
	return strings.Join(list, ", ")
}

// LetterDistance counts the letters that one word has and the other lacks, which
// is zero for swapped letters and small for other slips.
func LetterDistance(name, typed string) int {
	var surplus [256]int
	for _, c := range []byte(strings.ToLower(name)) {
		surplus[c]++
	}
	for _, c := range []byte(typed) {
		surplus[c]--
	}
	total := 0
	for _, n := range surplus {
		total += max(n, -n)
	}
	return total
}
