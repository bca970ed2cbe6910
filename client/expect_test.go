package client_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type Gauge struct{ Bumps int }

func (g *Gauge) Bump() int { g.Bumps++; return g.Bumps }

func TestExpectSendsOnlyWhatTheHostStillDeclares(t *testing.T) {
	gauge := &Gauge{}
	host := wiphost.New()
	host.Mount("/gauge", gauge, host.Register("/gauge", "gauge", gauge, registry.MethodDoc("Bump", "Counts.")), host.Register("/", "twin", gauge))
	local, err := host.As(nil)
	require.NoError(t, err)
	object := observe(t, client.New(local), "/gauge", 0)
	expect := func(scope wip.Path, name string, result wip.Kind) client.CallOption {
		bump := wip.Operation{Name: "bump", Returns: wip.Returns{Type: wip.Type{Kind: result}}}
		return client.Expect(wip.Reference{Scope: scope, Name: name}, &wip.Descriptor{Operations: []wip.Operation{bump}})
	}

	for _, row := range []struct {
		name   string
		option client.CallOption
		want   wip.Code
	}{
		{"the same but for a comment", expect("/gauge", "gauge", wip.KindInteger), ""},
		{"that name in another scope", expect("/elsewhere", "gauge", wip.KindInteger), ""},
		{"another result", expect("/gauge", "gauge", wip.KindString), wip.CodeInterfaceValidatorMismatch},
		{"another Interface", expect("/gauge", "dial", wip.KindInteger), wip.CodeInterfaceMismatch},
	} {
		for range 2 { // the second time from what the option remembers
			before := gauge.Bumps
			err := object.Call(t.Context(), "bump", nil, nil, row.option)
			assert.Equal(t, row.want, wip.CodeOf(err), "%s: %v", row.name, err)
			assert.Equal(t, row.want == "", gauge.Bumps > before, row.name)
		}
	}
}
