package tree

import (
	"context"
	"fmt"
	"reflect"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/mountopt"
)

// A Row says what a record of a store is as an Object. A text that is empty is
// left to the Object's own WIP method, or to the default.
type Row[K comparable] struct {
	// Key names the Object. It is a string, an integer or a text marshaler.
	Key K
	// Identity is as [Identifier] gives it. A key will do if it is never used again.
	Identity string
	// Version is as [Versioner] gives it.
	Version string
	// Description is as [Describer] gives it.
	Description string
}

// Rows is the rule that each P in the mount has a store's records as its children.
//
// List returns the indexable records in order; if it is nil, none is listed. Find
// returns the record with a key. It is asked only about names that spell a key,
// and nil or the refusal wip.NotFound means that there is none. So do
// wip.InvalidArguments from find, and wip.PermissionDenied from either. Object
// returns the value that has a record's operations, and the record's [Row].
func Rows[P, R, V any, K comparable](
	list func(ctx context.Context, parent P) ([]R, error),
	find func(ctx context.Context, parent P, key K) (R, error),
	object func(record R) (V, Row[K]),
) Option {
	// Set-up has checked that each parent is a P, or a pointer to one.
	asParent := func(value any) P { parent, _ := cast.To[P](value); return parent }
	rule := &mountopt.Rows{
		Parent: reflect.TypeFor[P](), Record: reflect.TypeFor[R](), Value: reflect.TypeFor[V](), Key: reflect.TypeFor[K](),
		Find: func(ctx context.Context, parent, key any) (any, error) { return find(ctx, asParent(parent), key.(K)) },
		Object: func(record any) (any, mountopt.Row) {
			value, row := object(record.(R))
			return value, mountopt.Row{Key: reflect.ValueOf(row.Key), Identity: row.Identity, Version: row.Version, Description: row.Description}
		},
	}
	if list != nil {
		rule.List = func(ctx context.Context, parent any, limit int) ([]any, bool, error) {
			all, err := list(ctx, asParent(parent))
			records := make([]any, min(len(all), limit))
			for i := range records {
				records[i] = all[i]
			}
			return records, len(all) > limit, err
		}
	}
	return mountopt.Option(func(s *mountopt.Settings) {
		if find == nil || object == nil {
			s.Mistake(fmt.Errorf("tree.Rows of %s: find or object is nil; only list may be", rule.Parent))
		}
		s.Rows = append(s.Rows, rule)
	})
}
