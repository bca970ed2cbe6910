package textview

import (
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// maxTreeDescription keeps one wordy Object from drowning its siblings.
const maxTreeDescription = 160

// Tree draws an observation of path, one Object a line: its name, its
// Interfaces and the start of its description. The name of an Object at the
// observed depth ends in "/…", and a last line explains that its children are
// unobserved, which is not to say that it has none.
func Tree(path wip.Path, observation wip.Observation) string {
	var p treePrinter
	p.object(Path(path), &observation)
	if p.unobserved {
		p.write("(/… children unobserved, past the depth)\n")
	}
	return p.String()
}

type treePrinter struct {
	printer
	margin     []byte
	unobserved bool
}

func (p *treePrinter) object(label string, o *wip.Observation) {
	if o.Children == nil {
		p.write(strings.TrimSuffix(label, "/"), "/…")
		p.unobserved = true
	} else {
		p.write(label)
	}
	separator := "  ["
	for _, ref := range o.Object.Interfaces {
		p.write(separator, Reference(ref))
		separator = ", "
	}
	if len(o.Object.Interfaces) > 0 {
		p.write("]")
	}
	if description := o.Object.Description.Value; description != "" {
		p.write("  ", Quote(jsonio.Clip(description, maxTreeDescription)))
	}
	p.write("\n")

	end := len(p.margin)
	for i := range o.Children {
		branch, below := "├── ", "│   "
		if i == len(o.Children)-1 {
			branch, below = "└── ", "    "
		}
		p.Write(p.margin)
		p.write(branch)
		p.margin = append(p.margin, below...)
		p.object(bareOrQuoted(o.Children[i].Object.Name, ".-"), &o.Children[i])
		p.margin = p.margin[:end]
	}
}
