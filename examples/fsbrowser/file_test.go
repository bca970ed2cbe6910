package main

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

func TestReadReturnsARange(t *testing.T) {
	s := newSite(t, map[string]string{"f": "012\x00\xff"})
	for _, c := range []struct {
		arguments args
		data      string
		next      int64
	}{
		{args{}, "012\x00\xff", 0},
		{args{"length": 5}, "012\x00\xff", 0},
		{args{"offset": 1, "length": 3}, "12\x00", 4},
		{args{"offset": 4}, "\xff", 0},
		{args{"offset": 5}, "", 0},
		{args{"offset": 1<<53 - 1}, "", 0},
	} {
		assert.Equal(t, Bytes{[]byte(c.data), c.next}, call[Bytes](s, "/files/f", "read", c.arguments), "%v", c.arguments)
	}
}

func TestReadIsBoundedByDefault(t *testing.T) {
	s := newSite(t, map[string]string{"f": strings.Repeat("x", 100_000)})
	assert.EqualValues(t, 65536, call[Bytes](s, "/files/f", "read", args{}).NextOffset)
}

func TestPiecesOfTextJoinUnchanged(t *testing.T) {
	const text = "\ufeffa\r\né日本😀😀z\ufffd\r\n語"
	s := newSite(t, map[string]string{"f": text})
	piece := func(offset int64, length int) Text {
		got := call[union[Text]](s, "/files/f", "read_text", args{"offset": offset, "length": length})
		require.Equal(t, "ok", got.Case)
		return got.Value
	}
	for length := 1; length <= len(text)+1; length++ {
		joined := ""
		for p := piece(0, length); ; p = piece(p.NextOffset, length) {
			assert.LessOrEqual(t, len(p.Text), max(length, 4))
			if joined += p.Text; p.NextOffset == 0 {
				break
			}
		}
		assert.Equal(t, text, joined, "by next_offset, length %d", length)
	}
	for length := 4; length <= len(text); length++ {
		joined := ""
		for offset := 0; offset < len(text)+length; offset += length {
			joined += piece(int64(offset), length).Text
		}
		assert.Equal(t, text, joined, "by even steps, length %d", length)
	}
}

func TestReadTextTellsWhatIsNotText(t *testing.T) {
	for _, c := range []struct {
		content, want  string
		offset, length int
	}{
		{"", "ok", 0, 9},
		{"caf\xe9 au lait", "not_text", 0, 9},
		{"a\x00b\x00", "not_text", 0, 9},
		{"cut \xe6\x97", "not_text", 0, 9},
		{"\x80\x80\x80\x80\x80\x80", "not_text", 4, 1},
		{"a\x80\x80", "not_text", 1, 1},
	} {
		s := newSite(t, map[string]string{"f": c.content})
		assert.Equal(t, c.want, call[union[Text]](s, "/files/f", "read_text", args{"offset": c.offset, "length": c.length}).Case, "%q", c.content)
	}
}

func TestValidatorFollowsTheDisk(t *testing.T) {
	then := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	for name, edit := range map[string]func(s *site){
		"longer":    func(s *site) { s.put("f", "longer") },
		"same size": func(s *site) { s.put("f", "new") },
		"mode":      func(s *site) { require.NoError(s, os.Chmod(s.onDisk("f"), 0o444)) },
		"same size and time": func(s *site) {
			if runtime.GOOS == "windows" {
				s.Skip("the system shows no such edit")
			}
			// Some systems stamp files by a coarse clock. Another file shows when it has ticked.
			stamp := func() time.Time {
				s.put("tick", "x")
				info, err := os.Stat(s.onDisk("tick"))
				require.NoError(s, err)
				return info.ModTime()
			}
			for first := stamp(); stamp().Equal(first); {
				runtime.Gosched()
			}
			s.put("f", "new")
			require.NoError(s, os.Chtimes(s.onDisk("f"), then, then))
		},
		"replaced by its equal": func(s *site) {
			s.put("g", "old")
			require.NoError(s, os.Chtimes(s.onDisk("g"), then, then))
			require.NoError(s, os.Rename(s.onDisk("g"), s.onDisk("f")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, map[string]string{"f": "old", "link": "-> f", "sibling": ""})
			require.NoError(t, os.Chtimes(s.onDisk("f"), then, then))
			seen := s.observe("/files", 1).Children
			_, err := s.send("/files/f", "read", args{}, seen[0].Object.Validator)
			require.NoError(t, err)
			edit(s)
			for i, want := range []wip.Code{wip.CodeValidatorMismatch, wip.CodeValidatorMismatch, ""} {
				_, err := s.send("/files/"+seen[i].Object.Name, "write", args{"data": ""}, seen[i].Object.Validator)
				assert.Equal(t, want, codeOf(err), seen[i].Object.Name)
			}
			assert.NotEmpty(t, s.content("f"))
		})
	}
}
