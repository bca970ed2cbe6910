package main

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

func TestFilesHaveAValidatorAndNoRef(t *testing.T) {
	f := newSite(t, map[string]string{"f": ""}).observe("/files/f", 0).Object
	assert.True(t, f.Validator.Present)
	assert.False(t, f.Ref.Present)
	assert.Equal(t, []wip.Reference{{Scope: "/files", Name: "fs.file"}, {Scope: "/files", Name: "fs.file.write"}}, f.Interfaces)
}

func TestBusyDirectoryDelaysNothingBelowIt(t *testing.T) {
	s := newSite(t, map[string]string{"d/f": "text"})
	host := newHost(s.disk, true)
	// Allow runs while the call holds the lock of its Object.
	host.Use(wiphost.Middleware{Operation: func(op wiphost.Operation) (wiphost.Rules, error) {
		return wiphost.Rules{Allow: func(context.Context, wiphost.Call) (bool, error) {
			return op.Name != "create" || s.failure("/files/d/f", "read", args{}) == "", nil
		}}, nil
	}})
	var err error
	s.host, err = host.As(nil)
	require.NoError(t, err)
	for _, path := range []string{"/files", "/files/d"} {
		assert.Empty(t, s.failure(path, "create", args{"name": "new", "data": ""}))
	}
}
