package statetest

import (
	"context"
	"sync"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// A member is one Object of a case. Random types can have no methods, so the Host
// is given a value of one of the types below, which holds the member's data.
type member struct {
	name     string
	path     wip.Path
	form     form
	identity string // or none
	data     any
	children []*member
	// rebuilt says that a loader makes a new value for each visit.
	rebuilt bool
	built   any
}

// A form says how a member's value holds its data, and gives its children.
type form string

const (
	fieldsForm       form = "pointers in a map"
	collectionForm   form = "a collection"
	itemsForm        form = "structs in a slice"
	finderForm       form = "WIPChild"
	rowsForm         form = "Rows"
	secretFieldsForm form = "unexported, with pointers in a map"
	secretFinderForm form = "unexported, with WIPChild"
	lockedForm       form = "beside a mutex, with WIPChild"
	peerForm         form = "the neighbour"
)

var (
	loadingForms = []form{finderForm, rowsForm, secretFinderForm, lockedForm}
	allForms     = append([]form{fieldsForm, collectionForm, itemsForm, secretFieldsForm}, loadingForms...)
)

type operations interface {
	Read()
	Write(ctx context.Context) error
}

// A base gives a value its operations, and none of it is state.
type base struct {
	member *member                          `wip:"-"`
	script *func(ctx context.Context) error `wip:"-"`
}

func (base) Read()                                         {}
func (b base) Write(ctx context.Context) error             { return (*b.script)(ctx) }
func (b base) WIPIdentity(context.Context) (string, error) { return b.member.identity, nil }

type finding struct{ base }

func (f finding) WIPChild(_ context.Context, name string) (any, error) {
	if child := f.member.child(name); child != nil {
		return child.value(f.script), nil
	}
	return nil, wip.NotFound("no such child")
}

type (
	withFields struct {
		base
		Data     any
		Children map[string]any `wip:"children"`
	}
	withCollection struct {
		base
		Data     any
		Children map[string]any `wip:"child,name=all"`
	}
	withItems struct {
		base
		Data     any
		Children []item `wip:"children"`
	}
	// An item stands in for a member of fieldsForm that lies in a slice.
	item struct {
		withFields
		Name string `wip:"key"`
	}
	withFinder struct {
		finding
		Data any
	}
	withRows struct {
		base
		Data any
	}
	secretWithFields struct {
		base
		data     any
		Children map[string]any `wip:"children"`
	}
	secretWithFinder struct {
		finding
		data any
	}
	locked struct {
		finding
		Mu   sync.Mutex
		Data any
	}
	// A peer is the neighbour, which links in the others' data lead to.
	peer struct {
		base
		Writes int
	}
)

func (m *member) child(name string) *member {
	for _, child := range m.children {
		if child.name == name {
			return child
		}
	}
	return nil
}

// value returns what the Host is given for m. Its Write runs script.
func (m *member) value(script *func(context.Context) error) any {
	if m.built == nil || m.rebuilt {
		m.built = m.build(base{m, script})
	}
	return m.built
}

func (m *member) build(b base) any {
	children := func() map[string]any {
		values := map[string]any{}
		for _, child := range m.children {
			values[child.name] = child.value(b.script)
		}
		return values
	}
	switch m.form {
	case fieldsForm:
		return &withFields{b, m.data, children()}
	case collectionForm:
		return &withCollection{b, m.data, children()}
	case itemsForm:
		v := &withItems{base: b, Data: m.data}
		for _, child := range m.children {
			v.Children = append(v.Children, item{*child.value(b.script).(*withFields), child.name})
		}
		return v
	case finderForm:
		return &withFinder{finding{b}, m.data}
	case rowsForm:
		return &withRows{b, m.data}
	case secretFieldsForm:
		return &secretWithFields{b, m.data, children()}
	case secretFinderForm:
		return &secretWithFinder{finding{b}, m.data}
	case lockedForm:
		return &locked{finding: finding{b}, Data: m.data}
	}
	return &peer{base: b}
}

// rowsRule gives the children of each member of rowsForm.
func rowsRule(script *func(context.Context) error) tree.Option {
	return tree.Rows(nil,
		func(_ context.Context, parent *withRows, name string) (*member, error) {
			return parent.member.child(name), nil
		},
		func(m *member) (any, tree.Row[string]) {
			return m.value(script), tree.Row[string]{Key: m.name, Identity: m.identity}
		})
}
