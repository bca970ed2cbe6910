package browse

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/wip"
)

func TestAGetShowsItsObjectIfItOnlyReadsAndNeedsNoArgument(t *testing.T) {
	op := wip.Operation{Name: "get", Parameters: []wip.Field{{Name: "verbose"}}}
	assert.False(t, showsObject(&op))
	op.SetReadOnly(true)
	assert.True(t, showsObject(&op))
	op.Parameters[0].Required = true
	assert.False(t, showsObject(&op))
}
