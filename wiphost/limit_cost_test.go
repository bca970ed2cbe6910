//go:build !race

package wiphost_test

import (
	"fmt"
	"log/slog"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wiphost"
)

// repeatedTo joins about size bytes of items with commas. A %d in item is its number.
func repeatedTo(size int, item string) string {
	if !strings.Contains(item, "%d") {
		return strings.Repeat(item+",", size/(len(item)+1)) + item
	}
	var text []byte
	for i := 0; len(text) < size; i++ {
		text = fmt.Appendf(text, item+",", i)
	}
	return string(text[:len(text)-1])
}

// A costlyProbe may allocate perByte bytes for each of its own, and fixed on top.
type costlyProbe struct {
	name, code     string
	perByte, fixed int
	probe          probe
}

// costlyProbes returns requests of about size bytes, and small ones that ask for much.
func costlyProbes(size int) []costlyProbe {
	const malformed, mib = "invalid_request", 1 << 20
	long := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	list := func(item string) string { return "[" + repeatedTo(size, item) + "]" }
	object := func(member string) string { return "{" + repeatedTo(size, member) + "}" }
	deepPath := strings.Repeat("/"+strings.Repeat("x", size/1000-1), 1000)
	return []costlyProbe{
		{"long string", "", 8, 0, probeEat("text", `"`+long("x")+`"`)},
		{"long escapes", "", 8, 0, probeEat("text", `"`+long(`\u0000`)+`"`)},
		{"long bytes", "", 8, 0, probeEat("bytes", `"`+long("AAAA")+`"`)},
		{"long wrong bytes", answersInvalid, 8, 0, probeEat("bytes", `"`+long("AAAA")+`!"`)},
		{"long integer", answersInvalid, 8, 0, probeEat("count", long("9"))},
		{"long number", answersInvalid, 10, 0, probeEat("number", long("9"))},
		{"long fraction", "", 8, 0, probeEat("number", "0."+long("9"))},
		{"long number in any", "", 12, 0, probeEat("any", long("9"))},
		{"long depth", malformed, 8, 0, probe{"observe", `{"path":"/","depth":` + long("9") + "}"}},
		{"long wrong entry", answersInvalid, 8, 0, probeEat("entry", `"`+long("/x")+`/"`)},
		{"long unknown argument", answersInvalid, 10, 0, probeEat(long("x"), "1")},
		{"long unknown member", malformed, 10, 0, probe{"observe", `{"` + long("x") + `":1}`}},
		{"long operation", "operation_not_found", 10, 0, probeCall("/a", "maw", long("x"), "{}")},
		{"long Interface", "interface_mismatch", 10, 0, probeCall("/a", long("x"), "eat", "{}")},
		{"long scope", "interface_not_found", 8, 0, probe{"fetch_interface", `{"interface":{"name":"x","scope":"` + long("/x") + `"}}`}},
		{"long key twice", malformed, 24, 0, probeEat("any", fmt.Sprintf(`{"%s":1,"%[1]s":1}`, long("x")[:size/2]))},
		{"long key before bad syntax", malformed, 48, 0, probeEat("any", `{"`+long("~")+`":[}`)},
		{"long map key twice", answersInvalid, 12, 0, probeEat("map", fmt.Sprintf(`[{"key":"%s","value":1},{"key":"%[1]s","value":1}]`, long("x")[:size/2]))},
		{"long name", "", 16, 0, probeObserve("/w1/"+long("x"), 0)},
		{"long name that fails", answersInternal, 16, 0, probeObserve("/w1/broken"+long("\u0080"), 0)},
		{"longest name above 10,000 Objects", "", 0, 128 * mib, probeObserve("/w9999/"+strings.Repeat("x", 8000), 1)},
		{"long name above 820 Objects", answersLimit, 8, 0, probeObserve("/w9/"+long("x"), 3)},
		{"path of many names", "not_found", 8, 0, probeObserve(long("/x"), 0)},
		{"path past the limit", answersLimit, 8, mib, probeObserve("/w1"+long("/x"), 0)},
		{"path of long names", "", 16, mib, probeObserve("/w1"+deepPath, 0)},
		// A write walks its path three times: to find its lock, under it, and for the new validator.
		{"call at a path of long names", "", 16, 2 * mib, probeCall("/locked"+deepPath, "warren", "dig", "{}")},
		{"many duplicates", malformed, 8, 0, probeEat("any", object(`"a":1`))},
		{"many keys", "", 48, 0, probeEat("any", object(`"%d":1`))},
		{"many keys, no Object", "not_found", 32, 0, probeCall("/b", "maw", "eat", object(`"%d":1`))},
		{"many pairs", "", 16, 0, probeEat("map", list(`{"key":"%d","value":1}`))},
		{"many integers", "", 32, 0, probeEat("grid", "[["+list("1")+"]]")},
		{"many unique integers", "", 48, 0, probeEat("unique", list("%d"))},
		{"many failing items", answersInvalid, 32, 0, probeEat("words", list(`""`))},
		{"many numbers in any", "", 64, 0, probeEat("any", list("1"))},
		{"many objects in any", "", 80, 0, probeEat("any", list(`{"":0}`))},
		{"many bulky records", answersLimit, 128, 32 * mib, probeEat("bulky", list("{}"))},
		{"deep and wide in any", "", 64, 0, probeEat("any", list(nestedLists(60)))},
		{"deep and wide, raw", "", 8, 0, probeEat("raw", list(nestedLists(60)))},
		{"deep and wide, ill-typed", answersInvalid, 8, 0, probeEat("count", list(nestedLists(60)))},
		{"endless nesting", answersLimit, 8, 2 * mib, probeEat("any", long("["))},
		{"endless nesting in the envelope", answersLimit, 8, 0, probe{"observe", long(`{"path":`)}},
		{"10,000 Objects", "", 0, 24 * mib, probeObserve("/w9999", 1)},
		{"endless Objects", answersLimit, 0, 16 * mib, probeObserve("/w9", 60)},
		{"endless levels", answersLimit, 0, mib, probeObserve("/w1", math.MaxUint32)},
	}
}

const justUnderTheBodyLimit = 4<<20 - 1024

type countingWriter struct{ bytes int }

func (w *countingWriter) Write(b []byte) (int, error) {
	w.bytes += len(b)
	return len(b), nil
}

func TestMemoryIsInProportionToTheRequestAndMessagesAreShort(t *testing.T) {
	const slack = 256 << 10
	for _, size := range []int{32 << 10, 256 << 10} {
		for _, c := range costlyProbes(size) {
			t.Run(fmt.Sprint(c.name, "/", size), func(t *testing.T) {
				var log countingWriter
				handler := mawHost(t, wiphost.RevealErrors(), wiphost.Logger(slog.New(slog.NewTextHandler(&log, nil))))
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				reply := c.probe.to(handler)
				runtime.ReadMemStats(&after)

				assert.Equal(t, c.code, reply.code(), "%.300s", reply.body)
				assert.LessOrEqual(t, int(after.TotalAlloc-before.TotalAlloc), c.perByte*len(c.probe.body)+c.fixed+slack)
				assert.Less(t, log.bytes, 32<<10)
				var answer struct{ Error struct{ Message string } }
				require.NoError(t, json.Unmarshal([]byte(reply.body), &answer, json.MatchCaseInsensitiveNames(true)))
				assert.Equal(t, c.code != "", answer.Error.Message != "")
				assert.LessOrEqual(t, len(answer.Error.Message), 4000)
			})
		}
	}
}

// Each request meets a new Host, which has no buffers to reuse.
func BenchmarkCostlyRequests(b *testing.B) {
	for _, size := range []int{justUnderTheBodyLimit / 8, justUnderTheBodyLimit} {
		for _, c := range costlyProbes(size) {
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					b.StopTimer()
					handler := mawHost(b)
					b.StartTimer()
					c.probe.to(handler)
				}
			})
		}
	}
}
