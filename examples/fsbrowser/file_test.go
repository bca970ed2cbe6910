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
	s := newFixture(t, map[string]string{"f": "012\x00\xff"})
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
	s := newFixture(t, map[string]string{"f": strings.Repeat("x", 100_000)})
	assert.EqualValues(t, 65536, call[Bytes](s, "/files/f", "read", args{}).NextOffset)
}

func TestPiecesOfTextJoinUnchanged(t *testing.T) {
	const text = "\ufeffa\r\né日本😀😀z\ufffd\r\n語"
	s := newFixture(t, map[string]string{"f": text})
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
		s := newFixture(t, map[string]string{"f": c.content})
		assert.Equal(t, c.want, call[union[Text]](s, "/files/f", "read_text", args{"offset": c.offset, "length": c.length}).Case, "%q", c.content)
	}
}

func TestTextInAnotherEncodingIsExplainedAndThenRead(t *testing.T) {
	for _, c := range []struct{ encoding, content, advice, want string }{
		{"utf-16le", "\xff\xfea\x00\x3d\xd8\x00\xde\xfd\xff\r\x00\n\x00", "pass utf-16le", "\ufeffa😀\ufffd\r\n"},
		{"UTF-16BE", "\xfe\xff\x00a\xd8\x3d\xde\x00\x65\xe5", "pass utf-16be", "\ufeffa😀日"},
		{"windows-1252", "caf\xe9 \x80\x80\x80\x80 \x93x\x94", "windows-1252", "café €€€€ “x”"},
		{"shift_jis", "a\x93\xfa\x96\x7b\x8c\xea", "another encoding", "a日本語"},
	} {
		s := newFixture(t, map[string]string{"f": c.content})
		refused := call[union[NotText]](s, "/files/f", "read_text", args{})
		assert.Equal(t, "not_text", refused.Case)
		assert.Contains(t, refused.Value.Reason, c.advice)

		for length := 1; length <= len(c.content); length++ {
			joined, offset := "", int64(0)
			for more := true; more; more = offset != 0 {
				got := call[union[Text]](s, "/files/f", "read_text", args{"encoding": c.encoding, "offset": offset, "length": length})
				require.Equal(t, "ok", got.Case)
				joined, offset = joined+got.Value.Text, got.Value.NextOffset
			}
			assert.Equal(t, c.want, joined, "%s, length %d", c.encoding, length)
		}
	}
}

func TestTheWrongEncodingIsRefused(t *testing.T) {
	for content, encoding := range map[string]string{
		"\xfe\xff\x00a": "utf-16le", "a\x00b": "utf-16le", "\x3d\xd8a\x00": "utf-16le", "a\x00": "windows-1252", "\x93": "shift_jis",
	} {
		s := newFixture(t, map[string]string{"f": content})
		assert.Equal(t, "not_text", call[union[Text]](s, "/files/f", "read_text", args{"encoding": encoding}).Case, "%q", content)
	}
	s := newFixture(t, map[string]string{"f": "text"})
	for _, encoding := range []string{"klingon", "iso-2022-jp", "iso-2022-kr"} {
		assert.Equal(t, wip.CodeInvalidArguments, s.failure("/files/f", "read_text", args{"encoding": encoding}), encoding)
	}
}

func TestGetShowsAnyFile(t *testing.T) {
	s := newFixture(t, map[string]string{"text": "hello", "binary": "\x00\x01"})
	first := call[Preview](s, "/files/text", "get", args{"length": 3})
	assert.Equal(t, Preview{Status: call[Status](s, "/files/text", "stat", args{}), Text: new("hel"), NextOffset: 3}, first)
	assert.Equal(t, new("lo"), call[Preview](s, "/files/text", "get", args{"offset": first.NextOffset}).Text)

	binary := call[Preview](s, "/files/binary", "get", args{})
	assert.Nil(t, binary.Text)
	assert.EqualValues(t, 2, binary.Size)
	assert.Contains(t, binary.NotText.Reason, "Call read")
}

func TestValidatorFollowsTheDisk(t *testing.T) {
	then := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	for name, edit := range map[string]func(s *fixture){
		"longer":    func(s *fixture) { s.put("f", "longer") },
		"same size": func(s *fixture) { s.put("f", "new") },
		"mode":      func(s *fixture) { require.NoError(s, os.Chmod(s.onDisk("f"), 0o444)) },
		"same size and time": func(s *fixture) {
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
		"replaced by its equal": func(s *fixture) {
			s.put("g", "old")
			require.NoError(s, os.Chtimes(s.onDisk("g"), then, then))
			require.NoError(s, os.Rename(s.onDisk("g"), s.onDisk("f")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newFixture(t, map[string]string{"f": "old", "link": "-> f", "sibling": ""})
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
