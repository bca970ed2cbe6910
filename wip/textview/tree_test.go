package textview_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

func observed(name string, children ...wip.Observation) wip.Observation {
	return wip.Observation{Object: wip.Object{Name: name}, Children: append([]wip.Observation{}, children...)}
}

func TestTreeDrawsWhatWasObserved(t *testing.T) {
	const legend = "(/… children unobserved, past the depth)\n"
	hostile := observed("a\x1b[2J\n└── b")
	hostile.Object.Description = wip.Some("\u202eup\r")
	hostile.Object.Interfaces = []wip.Reference{{Scope: "/", Name: "\x07"}, {Scope: "/", Name: "x"}}
	for name, c := range map[string]struct {
		path wip.Path
		in   wip.Observation
		want string
	}{
		"no children":     {"/", observed(""), "/\n"},
		"unobserved root": {"/", wip.Observation{}, "/…\n" + legend},
		"unobserved path": {"/a b", wip.Observation{Object: wip.Object{Name: "a b"}}, "\"/a b\"/…\n" + legend},
		"margins": {"/p", observed("p", observed("a", observed("x"), observed("y")), observed("b", observed("z"))),
			"/p\n├── a\n│   ├── x\n│   └── y\n└── b\n    └── z\n"},
		"a Host's text": {"/", observed("", hostile),
			"/\n" + `└── "a\u001b[2J\n└── b"  [/::"\u0007", /::x]  "\u202eup\r"` + "\n"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, textview.Tree(c.path, c.in)) })
	}
}

func TestTreeCutsALongDescriptionBetweenCharacters(t *testing.T) {
	o := observed("")
	o.Object.Description = wip.Some(strings.Repeat("語", 1000))
	assert.Regexp(t, `^/  "語{40,60}(…|\.\.\.)"\n$`, textview.Tree("/", o))
}

func BenchmarkTree(b *testing.B) {
	root := observed("")
	for i := range 10000 {
		root.Children = append(root.Children, wip.Observation{Object: wip.Object{
			Name: strconv.Itoa(i), Description: wip.Some("Buy milk"), Interfaces: []wip.Reference{{Scope: "/", Name: "todo"}},
		}})
	}
	for b.Loop() {
		textview.Tree("/", root)
	}
}

func ExampleTree() {
	fmt.Print(textview.Tree("/todos", wip.Observation{
		Object: wip.Object{Name: "todos", Interfaces: []wip.Reference{{Scope: "/todos", Name: "list"}}},
		Children: []wip.Observation{
			{Object: wip.Object{Name: "1", Description: wip.Some("Buy milk")}},
			{Object: wip.Object{Name: "2", Description: wip.Some("Call home")}},
		},
	}))
	// Output:
	// /todos  [/todos::list]
	// ├── 1/…  "Buy milk"
	// └── 2/…  "Call home"
	// (/… children unobserved, past the depth)
}
