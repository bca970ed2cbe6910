package sqlstore

import (
	"database/sql"
	"errors"
	"fmt"
)

// ExplainNoRows adds the fix to the error of a lookup that passed sql.ErrNoRows on.
// The Host cannot take it for an absent Object, since any of the lookup's queries
// may have given it.
func ExplainNoRows(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("%w; if there is no such child, return nil and no error", err)
	}
	return err
}
