package agenttest

import (
	"testing"
	"time"

	"github.com/bwmarrin/snowflake"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wiphost"
)

type order struct {
	ID    snowflake.ID
	Price decimal.Decimal
	Tags  map[string]string
	Extra map[string]any
	Due   time.Time
	Paid  *time.Time
}

type till struct{}

func (*till) Take(o order) order { return o }

func TestOtherLibrariesTypesAreTakenAsModelsWriteThem(t *testing.T) {
	host := wiphost.New()
	host.Mount("/till", &till{}, host.Register("/", "till", &till{}))
	local, err := host.As(nil)
	require.NoError(t, err)
	assert.Contains(t, connectBridge(t, local).use("invoke", `{"path":"/till","operation":"take","arguments":`+
		`{"id":1541815603606036481,"price":19.9,"tags":{"a":"b"},"extra":"{\"n\":1}","due":"2026-03-04 05:06:07+0000","paid":""}}`),
		`{"id":"1541815603606036481","price":"19.9","tags":[{"key":"a","value":"b"}],"extra":{"n":1},"due":"2026-03-04T05:06:07Z"}`)
}
