package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/wipgo/wipgo/wip"
)

// maxCharacter is the most bytes that a character takes, in any of the encodings.
const maxCharacter = 4

var errNotText = errors.New("not text")

// ReadText returns whole characters, so that pieces join, and at least one, so
// that reading ends.
func (f *file) ReadText(ctx context.Context, args TextArgs) (Text, error) {
	enc, err := htmlindex.Get(args.Encoding)
	// ISO-2022-JP cannot be read in pieces: what its bytes mean depends on earlier ones.
	if err != nil || enc == japanese.ISO2022JP || enc == encoding.Replacement {
		return Text{}, wip.InvalidArguments("encoding: %q cannot be read; try utf-8, utf-16le, utf-16be, windows-1252 or shift_jis", args.Encoding)
	}
	var piece Text
	if enc == unicode.UTF8 {
		piece, err = f.readUTF8(ctx, args.RangeArgs)
	} else {
		piece, err = f.readEncoded(ctx, args.RangeArgs, enc)
	}
	if errors.Is(err, errNotText) || strings.Contains(piece.Text, "\x00") {
		return Text{}, f.explainNotText(ctx, args.Encoding)
	}
	return piece, err
}

// explainNotText tells the caller how else to read the file. It names an
// encoding only if the file does, with a byte order mark.
func (f *file) explainNotText(ctx context.Context, tried string) error {
	start, err := f.read(ctx, 0, 2)
	if err != nil {
		return err
	}
	advice := "If the file is text in another encoding, pass that as encoding: older Windows programs write windows-1252."
	switch string(start) {
	case "\xff\xfe":
		advice = "The file starts with a UTF-16 byte order mark: pass utf-16le as encoding."
	case "\xfe\xff":
		advice = "The file starts with a UTF-16 byte order mark: pass utf-16be as encoding."
	}
	return NotText{Reason: fmt.Sprintf("The range is not valid %s, or has a NUL. %s Call read for the bytes.", tried, advice)}
}

// readUTF8 moves both ends of the range back to the start of a character.
func (f *file) readUTF8(ctx context.Context, args RangeArgs) (Text, error) {
	// A few bytes on either side show the characters in which the range starts and ends.
	margin := int(min(args.Offset, maxCharacter-1))
	base := args.Offset - int64(margin)
	data, err := f.read(ctx, base, margin+args.Length+maxCharacter)
	if err != nil || len(data) <= margin {
		return Text{}, err
	}
	start, end := characterStart(data, margin), len(data)
	if margin+args.Length < len(data) {
		_, firstSize := utf8.DecodeRune(data[start:])
		end = max(characterStart(data, margin+args.Length), start+firstSize)
	}
	startsWithStrayByte := end <= margin
	if startsWithStrayByte || !utf8.Valid(data[start:end]) {
		return Text{}, errNotText
	}
	piece := Text{Text: string(data[start:end])}
	if end < len(data) {
		piece.NextOffset = base + int64(end)
	}
	return piece, nil
}

// characterStart returns the start of the UTF-8 character that data[i] is part of.
func characterStart(data []byte, i int) int {
	for start := i; start >= 0 && start > i-maxCharacter; start-- {
		if utf8.RuneStart(data[start]) {
			return start
		}
	}
	return i
}

// readEncoded decodes a range that starts at a character. In these encodings
// the bytes do not show where one starts, so only the range's end is moved.
func (f *file) readEncoded(ctx context.Context, args RangeArgs, enc encoding.Encoding) (Text, error) {
	length := max(args.Length, maxCharacter)
	data, err := f.read(ctx, args.Offset, length+1) // one byte more tells whether the file goes on
	if err != nil {
		return Text{}, err
	}
	isLast := len(data) <= length
	data = data[:min(len(data), length)]

	// The decoder's only error here is a last character that is cut off, which it leaves unused.
	text := make([]byte, len(data)*utf8.UTFMax)
	written, used, _ := enc.NewDecoder().Transform(text, data, isLast)
	text, data = text[:written], data[:used]

	// The decoder puts U+FFFD for what is invalid, and the file may have that character too.
	if bytes.ContainsRune(text, utf8.RuneError) {
		if again, _ := enc.NewEncoder().Bytes(text); !bytes.Equal(again, data) {
			return Text{}, errNotText
		}
	}
	const swappedByteOrderMark = "\ufffe"
	if bytes.HasPrefix(text, []byte(swappedByteOrderMark)) {
		return Text{}, errNotText
	}
	piece := Text{Text: string(text)}
	if !isLast {
		piece.NextOffset = args.Offset + int64(used)
	}
	return piece, nil
}
