package jsonio_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/jsonio"
)

func TestAFaultGathersItsPlaceFromTheInsideOut(t *testing.T) {
	err := jsonio.InMember(jsonio.InItem(jsonio.InMember(jsonio.Faultf("too %s", "long"), "title"), 3), "tasks")
	assert.EqualError(t, err, "tasks[3].title: too long")
	assert.Equal(t, io.EOF, jsonio.InMember(io.EOF, "title"))
	assert.NoError(t, jsonio.InItem(nil, 0))
}

func TestAStrangersTextIsShownShortAndInert(t *testing.T) {
	assert.Equal(t, "abcdef", jsonio.Clip("abcdef", 6))
	assert.Equal(t, "é…", jsonio.Clip("éééé", 6))
	assert.Equal(t, `"a\x1b[2J\n\u202e"`, jsonio.Show("a\x1b[2J\n\u202e"))
	assert.Equal(t, `"`+strings.Repeat("é", 58)+`…"`, jsonio.Show(strings.Repeat("é", 1<<20)))
}

func TestChoicesStartWithTheLikeliest(t *testing.T) {
	assert.Equal(t, `"user_id", "name"`, jsonio.Choices([]string{"name", "user_id"}, []byte("UserID")))
	assert.Equal(t, "none", jsonio.Choices(nil, []byte("x")))
	assert.Equal(t, `"z", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", …`, jsonio.Choices(strings.Split("abcdefghijklmz", ""), []byte("Z")))
}
