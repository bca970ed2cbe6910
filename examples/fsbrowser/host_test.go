package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

func TestFilesHaveAValidatorAndNoRef(t *testing.T) {
	f := newFixture(t, map[string]string{"f": ""}).observe("/files/f", 0).Object
	assert.True(t, f.Validator.Present)
	assert.False(t, f.Ref.Present)
	assert.Equal(t, []wip.Reference{{Scope: "/files", Name: "fs.file"}, {Scope: "/files", Name: "fs.file.write"}}, f.Interfaces)
}

func TestBusyDirectoryDelaysNothingBelowIt(t *testing.T) {
	s := newFixture(t, map[string]string{"d/f": "text"})
	s.beforeMethods(func(call wiphost.Call) {
		if call.Operation == "create" {
			assert.Empty(t, s.failure("/files/d/f", "read", args{}))
		}
	})
	for _, path := range []string{"/files", "/files/d"} {
		assert.Empty(t, s.failure(path, "create", args{"name": "new", "data": ""}))
	}
}
