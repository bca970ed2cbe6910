package main

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/wipgo/wipgo/wiphost"
)

// A serial is 64 bits that travel in quotes, by JSON methods alone, as snowflake ids do.
type serial int64

func (s serial) String() string               { return strconv.FormatInt(int64(s), 10) }
func (s serial) MarshalJSON() ([]byte, error) { return []byte(strconv.Quote(s.String())), nil }

func (s *serial) UnmarshalJSON(data []byte) error {
	var text string
	if err := json.Unmarshal(data, &text); err != nil {
		return err
	}
	n, err := strconv.ParseInt(text, 10, 64)
	*s = serial(n)
	return err
}

type parcel struct {
	Labels  map[string]string `json:"labels,omitempty"`
	Sizes   map[int]bool      `json:"sizes,omitempty"`
	Extra   map[string]any    `json:"extra,omitempty"`
	Serial  *serial           `json:"serial"`
	Due     *time.Time        `json:"due"`
	Count   *int              `json:"count"`
	Fragile *bool             `json:"fragile"`
	Lots    []int             `json:"lots,omitempty"`
	To      *struct{ City string }
	Note    *string
}

type postOffice struct{}

func (*postOffice) Send(p parcel) parcel { return p }

func postTerminal(t *testing.T) terminal {
	host := wiphost.New()
	host.Mount("/post", &postOffice{}, host.Register("/", "post", &postOffice{}))
	handler, err := host.Handler()
	require.NoError(t, err)
	return terminalAt(t, handler)
}

func TestValuesAreConvertedAsPeopleTypeThem(t *testing.T) {
	term := postTerminal(t)
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{`labels={"a":"b"}`}, `{"labels":[{"key":"a","value":"b"}]}`},
		{[]string{`labels={"key":"a","value":"b"}`}, `{"labels":[{"key":"a","value":"b"}]}`},
		{[]string{"--args", `{"labels":{"a":1},"sizes":"{\"7\":\"yes\"}"}`}, `{"labels":[{"key":"a","value":"1"}],"sizes":[{"key":7,"value":true}]}`},
		{[]string{"--args", `{"extra":"{\"a\":[1]}"}`}, `{"extra":{"a":[1]}}`},
		{[]string{"serial=1234567890123456789"}, `{"serial":"1234567890123456789"}`},
		{[]string{"--args", `{"serial":1234567890123456789}`}, `{"serial":"1234567890123456789"}`},
		{[]string{"due=2026-03-04 05:06:07Z", "fragile=yes"}, `{"due":"2026-03-04T05:06:07Z","fragile":true}`},
		{[]string{"due=2026-03-04T05:06:07+0000"}, `{"due":"2026-03-04T05:06:07Z"}`},
		{[]string{"due=", "count=", "fragile=", "lots=", "to=", "note="}, `{"note":""}`},
		{[]string{"due=null", "count=null", "fragile=null", "lots=null", "to=null", "note=null"}, `{"note":"null"}`},
	} {
		got := term.wip(append([]string{"call", "/post", "send", "--json"}, c.args...)...)
		assert.Equal(t, screen{0, c.want + "\n", ""}, got, "%q", c.args)
	}
}

func TestOneArgumentComesFromAFileOrStandardInput(t *testing.T) {
	term, file := postTerminal(t), filepath.Join(t.TempDir(), "value")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("緑茶\r\n")
	require.NoError(t, err)
	for _, c := range []struct{ name, content, stdout, stderr string }{
		{"note", "@not a file\n", `{"note":"@not a file\n"}`, ""},
		{"note", utf16, `{"note":"緑茶\r\n"}`, ""},
		{"note", "", `{"note":""}`, ""},
		{"to", "\ufeff{\"city\": \"Uji\"}\r\n", `{"to":{"city":"Uji"}}`, ""},
		{"count", "7\n", `{"count":7}`, ""},
		{"note", "caf\xe9", "", "is not UTF-8"},
		{"to", "", "", "is empty"},
	} {
		require.NoError(t, os.WriteFile(file, []byte(c.content), 0o600))
		term.stdin = c.content
		for _, source := range []string{file, "-"} {
			got := term.wip("call", "/post", "send", "--json", "--file", c.name+"="+source)
			if c.stderr == "" {
				assert.Equal(t, screen{0, c.stdout + "\n", ""}, got)
			} else {
				assert.Equal(t, exitUsage, got.status)
				assert.Contains(t, got.stderr, c.stderr)
			}
		}
	}
	assert.Contains(t, term.wip("call", "/post", "send", "--file", "note=-", "--args", "-").stderr, "only one")
	assert.Contains(t, term.wip("call", "/post", "send", "--file", file).stderr, "NAME=FILE")
}

func TestANameThatOnlyLooksTheSameIsOffered(t *testing.T) {
	shop := newTeaShop()
	shop.shelf["Rene\u0301's 4\u202fPM"] = &tea{"Oolong"}
	term := terminalAt(t, teaHandler(t, shop))
	const typed = "/shop/René's 4 PM"
	for _, args := range [][]string{{"tree", typed}, {"inspect", typed}, {"call", typed, "about"}} {
		offer := regexp.MustCompile(`Did you mean '([^']*)'\?`).FindStringSubmatch(term.wip(args...).stderr)
		require.NotNil(t, offer, args)
		assert.Equal(t, "\"Oolong\"\n", term.wip("call", offer[1], "about").stdout)
	}
}

func TestInspectTakesAnInterfacesName(t *testing.T) {
	term := terminalAt(t, teaHandler(t, newTeaShop()))
	assert.Contains(t, term.ok(t, `inspect /::"twin"`), `interface "/::twin"`)
	assert.Equal(t, 1, len(regexp.MustCompile("operation ").FindAllString(term.ok(t, "inspect /shop::shop#sip"), -1)))
	assert.Contains(t, term.wip("inspect", "/shop::shop#gulp").stderr, `has no operation "gulp"`)
}

func TestAPrivateAuthorityIsTrustedWithCacert(t *testing.T) {
	server := httptest.NewUnstartedServer(teaHandler(t, newTeaShop()))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	term, file := terminal{env: map[string]string{"WIP_ENDPOINT": server.URL + "/wip"}}, filepath.Join(t.TempDir(), "ca.pem")
	assert.Contains(t, term.wip("tree").stderr, "--cacert FILE")

	require.NoError(t, os.WriteFile(file, server.Certificate().Raw, 0o600))
	assert.Contains(t, term.wip("tree", "--cacert", file).stderr, "no certificate in PEM form")
	require.NoError(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	assert.Contains(t, term.wip("tree", "--cacert", file).stdout, "shop")
	assert.Zero(t, term.wip("check", "--cacert", file).status)
}
