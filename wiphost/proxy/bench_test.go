package proxy_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// compare runs a benchmark against a library of 5000 books, and through a gateway over it.
func compare(b *testing.B, name string, fn func(b *testing.B, host wip.Host, shelf wip.Path)) {
	l := newLibrary(b)
	for i := range 5000 {
		l.shelf.books = append(l.shelf.books, tree.Child{Name: strconv.Itoa(i), Value: &book{id: fmt.Sprint("b", i)}})
	}
	l.shelf.forgetful = true
	b.Run(name+"/direct", func(b *testing.B) { b.ReportAllocs(); fn(b, l.wire, "/shelf") })
	b.Run(name+"/proxied", func(b *testing.B) { b.ReportAllocs(); fn(b, gateway(b, l.server).wire, "/up/shelf") })
}

func BenchmarkObserve(b *testing.B) {
	for depth, name := range []string{"one", "5000"} {
		compare(b, name, func(b *testing.B, host wip.Host, shelf wip.Path) {
			for b.Loop() {
				observe(b, host, shelf, uint32(depth))
			}
		})
	}
}

func BenchmarkCall(b *testing.B) {
	for _, bb := range []struct {
		name          string
		entries, text int
		careless      bool
	}{{name: "small"}, {name: "no validators", careless: true}, {name: "20000 entries", entries: 20_000}, {name: "1MB text", text: 1 << 20}} {
		compare(b, bb.name, func(b *testing.B, host wip.Host, shelf wip.Path) {
			entry := strconv.Quote(string(shelf + "/a"))
			call := careful(b, host, shelf, "echo", fmt.Sprintf(`{"entry":%s,"entries":[%s%[1]s],"text":%[3]q}`,
				entry, strings.Repeat(entry+",", bb.entries), strings.Repeat("x", bb.text)))
			if call.Validator = (wip.Optional{}); bb.careless {
				call.ScopeRef, call.InterfaceValidator = wip.Optional{}, wip.Optional{}
			}
			for b.Loop() {
				run(b, host, call)
			}
		})
	}
}
