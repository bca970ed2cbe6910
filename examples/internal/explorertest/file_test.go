package explorertest

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// noise returns bytes that are not text, and do not compress.
func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// largePNG returns an image, 300 pixels wide, of more than one piece.
func largePNG(t *testing.T) string {
	t.Helper()
	var encoded bytes.Buffer
	require.NoError(t, png.Encode(&encoded, &image.Gray{Pix: noise(300 * 300), Stride: 300, Rect: image.Rect(0, 0, 300, 300)}))
	return encoded.String()
}

func TestTextIsShownAsTextAndImagesAsImages(t *testing.T) {
	s := newService(t)
	text := strings.Repeat("語", 30_000) + "the end" // a piece ends inside a character
	s.setFile(text)
	p := s.visit("/desk/report.txt")
	assert.Equal(t, text, p.text(".file pre"))

	for width, content := range map[int]string{
		300: largePNG(t),
		20:  `<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" width="20" height="9"><script>console.error('ran')</script></svg>`,
	} {
		s.setFile(content)
		p.click(".reload", "")
		p.until("document.querySelector('.file img')?.naturalWidth === %s", width)
	}
	s.setFile("\xff\x00")
	p.click(".reload", "")
	p.see(".file", "not UTF-8 text")
}

func isLaterPiece(r request) bool { return strings.Contains(string(r.Arguments), "offset") }

func TestSaveGetsTheWholeFileUnderItsName(t *testing.T) {
	s := newService(t)
	content := string(noise(129 << 10))
	s.setFile(content)
	p := s.visit("/desk/report.txt")
	p.open("read")
	p.see(outcome, "64.0 KiB of a larger file")
	assert.NotContains(t, p.text(outcome), "Success")

	gate := s.hold(isLaterPiece)
	p.click(outcome+" button", "Save")
	p.see(outcome+" .progress", "Saving: 64.0 KiB")
	gate.release()
	assert.True(t, p.saved("report.txt") == content, "the saved file differs")
}

func TestSaveNeverJoinsTwoVersions(t *testing.T) {
	s := newService(t)
	s.setFile(string(noise(129 << 10)))
	p := s.visit("/desk/report.txt")
	gate := s.hold(isLaterPiece)
	p.click(".file button", "Save")
	gate.holds(1)
	newer := "\x00" + string(noise(130<<10))
	s.setFile(newer)
	gate.release()
	p.see(".progress", "the Object changed meanwhile")

	p.click(".file button", "Save")
	assert.True(t, p.saved("report.txt") == newer, "the first file that is saved must be the newer, whole")
}
