package tree_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
)

func ExampleRows() {
	type volume struct{ isbn, title string }
	type catalog struct{}
	titles := map[string]string{"111": "Tides", "222": "Ferns"}

	host := wiphost.New()
	host.Mount("/books", catalog{}, tree.Rows(
		func(context.Context, catalog) ([]*volume, error) { return []*volume{{"222", titles["222"]}}, nil },
		func(_ context.Context, _ catalog, isbn string) (*volume, error) {
			if title, ok := titles[isbn]; ok {
				return &volume{isbn, title}, nil
			}
			return nil, nil
		},
		func(v *volume) (*volume, tree.Row[string]) {
			return v, tree.Row[string]{Key: v.isbn, Identity: v.isbn, Description: v.title}
		},
	))

	view, err := host.As(nil)
	if err != nil {
		log.Fatal(err)
	}
	seen, err := view.Observe(context.Background(), "/books/111", 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(seen.Object.Description.Value)
	// Output: Tides
}
