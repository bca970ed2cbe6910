package explorertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// The shop has a parameter of every type, and returns what it is given.
type (
	size    string
	payment interface{ payment() }
	cash    struct{}
	card    struct {
		Number string `json:"number" doc:"As printed on the front."`
	}
	item struct {
		Name  string `json:"name"`
		Count int    `json:"count"`
	}
	order struct {
		Items   []item  `json:"items" doc:"What to deliver."`
		Size    size    `json:"size"`
		Payment payment `json:"payment"`
		Gift    bool    `json:"gift"`
	}
	options struct {
		Note  *string         `json:"note"`
		Tags  []string        `json:"tags,omitempty"`
		Item  *item           `json:"item"`
		Flag  *bool           `json:"flag"`
		Count *int64          `json:"count"`
		Ratio *float64        `json:"ratio"`
		Data  []byte          `json:"data,omitempty"`
		Extra json.RawMessage `json:"extra,omitempty"`
		Place *wip.Path       `json:"place"`
	}
	ending struct {
		As string `json:"as"`
	}
)

func (cash) payment() {}
func (card) payment() {}

var errSoldOut = errors.New("sold out")

type shop struct{}

func (*shop) Order(args order) order    { return args }
func (*shop) Echo(args options) options { return args }

func (*shop) End(args ending) (*item, error) {
	return nil, map[string]error{
		"failure": errSoldOut, "denial": wip.PermissionDenied("ask the owner"), "crash": errors.New("broken"),
	}[args.As]
}

func (*shop) Stock() (items []item) {
	for i := range 250 {
		items = append(items, item{fmt.Sprint("part-", i), i})
	}
	return items
}

// A note has no "get", so the page sees none of its state but its description.
type note struct{ Title, Body string }

func (n *note) WIPDescription(context.Context) (string, error) { return n.Title, nil }
func (n *note) Retitle(args struct{ Title string })            { n.Title = args.Title }
func (n *note) Append(args struct{ Text string }) string       { n.Body += args.Text; return n.Body }

type (
	venue struct {
		City string `json:"city"`
		Room string `json:"room"`
	}
	articleData struct {
		Title   string    `json:"title" validate:"max=60"`
		Body    string    `json:"body" validate:"min=1"`
		Draft   bool      `json:"draft"`
		Rating  int       `json:"rating" validate:"max=5"`
		Tags    []string  `json:"tags" validate:"dive,max=10"`
		Venue   venue     `json:"venue"`
		Lead    string    `json:"lead,omitempty"`
		SeeAlso *wip.Path `json:"see_also"`
	}
	article struct {
		blog    *blog
		name    string
		data    articleData
		version int
		birth   int
	}
)

func (a *article) WIPIdentity(context.Context) (string, error) {
	return fmt.Sprint(a.name, "/", a.birth), nil
}
func (a *article) WIPVersion(context.Context) (string, error)     { return strconv.Itoa(a.version), nil }
func (a *article) WIPDescription(context.Context) (string, error) { return a.data.Title, nil }
func (a *article) Get() articleData                               { return a.data }
func (a *article) Edit(args articleData)                          { a.data = args; a.version++ }
func (a *article) Publish()                                       { a.data.Draft = false; a.version++ }
func (a *article) Comment(struct{ Body string }) wip.Path         { return "/few/comment" }

func (a *article) Amend(args struct{ Lead, Title wip.Patch[string] }) {
	if lead, isSet := args.Lead.Get(); isSet {
		a.data.Lead = lead
	}
	a.version++
}

func (a *article) Delete() {
	a.blog.articles = slices.DeleteFunc(a.blog.articles, func(other *article) bool { return other == a })
}

// A blog lists its articles, unless it is unlisted. Their names count from 1.
type blog struct {
	articles []*article
	added    int
	version  int
	unlisted bool
}

func (b *blog) WIPVersion(context.Context) (string, error) { return strconv.Itoa(b.version), nil }

func (b *blog) WIPChild(_ context.Context, name string) (any, error) {
	if i := slices.IndexFunc(b.articles, func(a *article) bool { return a.name == name }); i >= 0 {
		return b.articles[i], nil
	}
	return nil, nil
}

func (b *blog) WIPChildren(context.Context) (children []tree.Child, _ error) {
	for _, a := range b.articles {
		if !b.unlisted {
			children = append(children, tree.Child{Name: a.name, Value: a})
		}
	}
	return children, nil
}

func (b *blog) Add(args struct{ Title string }) wip.Path {
	b.added++
	a := &article{blog: b, name: strconv.Itoa(b.added), data: articleData{Title: args.Title, Body: "Soon.", Draft: true, Rating: b.added % 5}}
	b.articles = append(b.articles, a)
	return wip.Path("/blog").Child(a.name)
}

type (
	searchArgs struct {
		Text   string `json:"text,omitempty"`
		Limit  int    `json:"limit" default:"3"`
		Cursor string `json:"cursor,omitempty"`
	}
	searchPage struct {
		Items      []wip.Path `json:"items"`
		NextCursor string     `json:"next_cursor,omitempty"`
	}
)

func (b *blog) Search(args searchArgs) (page searchPage) {
	start, _ := strconv.Atoi(args.Cursor)
	for i, a := range b.articles[start:] {
		if !strings.Contains(a.data.Title, args.Text) {
			continue
		}
		if len(page.Items) == args.Limit {
			page.NextCursor = strconv.Itoa(start + i)
			break
		}
		page.Items = append(page.Items, wip.Path("/blog").Child(a.name))
	}
	return page
}

// A file is read in pieces of 64 KiB.
type file struct {
	content []byte
	version int
}

type piece struct {
	Data       []byte `json:"data"`
	NextOffset int    `json:"next_offset,omitempty"`
}

func (f *file) WIPVersion(context.Context) (string, error) { return strconv.Itoa(f.version), nil }
func (f *file) Write(args struct{ Data []byte })           { f.content = args.Data; f.version++ }

func (f *file) Read(args struct{ Offset *int }) piece {
	start := 0
	if args.Offset != nil {
		start = *args.Offset
	}
	if end := start + 64<<10; end < len(f.content) {
		return piece{f.content[start:end], end}
	}
	return piece{Data: f.content[start:]}
}

// A crowd lists some children, and has one of every name but "nobody". So has each of those, listing none.
type crowd struct{ listed int }

type member struct{ name string }

type badge struct {
	Shout string `json:"shout"`
}

func (m member) WIPDescription(context.Context) (string, error) { return "I am " + m.name, nil }
func (m member) Get() badge                                     { return badge{strings.ToUpper(m.name) + "!"} }

func (member) WIPChild(_ context.Context, name string) (any, error) {
	if name == "nobody" || name != strings.TrimSpace(name) || strings.Contains(name, "%20") {
		return nil, nil
	}
	return member{name}, nil
}

func (c *crowd) WIPChild(ctx context.Context, name string) (any, error) {
	return member{}.WIPChild(ctx, name)
}

func (c *crowd) WIPChildren(context.Context) (children []tree.Child, _ error) {
	for i := range c.listed {
		name := fmt.Sprintf("n%05d", i)
		children = append(children, tree.Child{Name: name, Value: member{name}})
	}
	return children, nil
}

// The children of signs have neither an identity nor state that the Host can see.
type signs struct{ flips atomic.Int64 }

type sign struct{ all *signs }

func (s *signs) WIPChild(context.Context, string) (any, error) { return sign{s}, nil }

func (s sign) Flip() { s.all.flips.Add(1) }

func (s sign) WIPDescription(context.Context) (string, error) {
	return fmt.Sprint("flipped ", s.all.flips.Load()), nil
}
