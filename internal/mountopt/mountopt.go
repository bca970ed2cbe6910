// Package mountopt holds what the options of Mount say. Package tree makes the
// options, and a mount's source reads the [Settings].
package mountopt

import (
	"context"
	"errors"
	"reflect"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/sealed"
)

// Settings is all that the options of one mount say.
type Settings struct {
	Guard       guard.Guard          // nil if none was given
	Interfaces  []*interfaces.Handle // of the mounted value
	Description string
	ForTypes    []ForType
	Rows        []*Rows

	errs []error
}

// ForType is the rule that each value of a type publishes some Interfaces.
type ForType struct {
	Type       reflect.Type
	Interfaces []*interfaces.Handle
}

// Rows is the rule that each value of a type has a store's records as its
// children. Its functions take and give values of the four types.
type Rows struct {
	Parent, Record, Value, Key reflect.Type

	// List returns at most the first limit records, and whether there are more. It may be nil.
	List   func(ctx context.Context, parent any, limit int) (records []any, more bool, err error)
	Find   func(ctx context.Context, parent, key any) (record any, err error)
	Object func(record any) (value any, row Row)
}

// A Row is what the application says of a record as an Object.
type Row struct {
	Key                            reflect.Value
	Identity, Version, Description string
}

// Option returns the option of Mount that calls apply.
func Option(apply func(*Settings)) sealed.Box { return sealed.Seal(apply) }

// Read returns what the options say.
func Read[O sealed.Option](options []O) *Settings {
	s := new(Settings)
	for _, option := range options {
		switch content := sealed.Open(option).(type) {
		case *interfaces.Handle:
			s.Interfaces = append(s.Interfaces, content)
		case func(*Settings):
			content(s)
		default:
			s.Mistake(errors.New("an Interface or a Guard is nil or empty; pass what Register returned, or a Guard such as tree.OwnLock()"))
		}
	}
	return s
}

// Mistake records that an option is wrong.
func (s *Settings) Mistake(err error) { s.errs = append(s.errs, err) }

// Err returns the options' mistakes.
func (s *Settings) Err() error { return errors.Join(s.errs...) }

// Named returns every Interface that the options name.
func (s *Settings) Named() []*interfaces.Handle {
	all := append([]*interfaces.Handle(nil), s.Interfaces...)
	for _, rule := range s.ForTypes {
		all = append(all, rule.Interfaces...)
	}
	return all
}
