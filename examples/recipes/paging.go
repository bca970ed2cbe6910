package recipes

import (
	"slices"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wiphost"
)

type dictionary struct{ words []string } // sorted

type listArgs struct {
	From  string `json:",omitempty"`
	Limit int    `default:"100" validate:"min=1,max=1000"`
}

type wordPage struct {
	Words    []string
	NextFrom *string // nil on the last page
}

func (d *dictionary) List(args listArgs) wordPage {
	start, _ := slices.BinarySearch(d.words, args.From)
	rest := d.words[start:]
	if len(rest) <= args.Limit {
		return wordPage{Words: rest}
	}
	return wordPage{Words: rest[:args.Limit], NextFrom: &rest[args.Limit]}
}

// Paging publishes sorted words, a page at a time.
func Paging(words []string) *wiphost.Host {
	host := wiphost.New()
	host.Use(middleware.Validate())
	host.Expose("/words", &dictionary{words}, registry.ReadOnly("List"))
	return host
}
