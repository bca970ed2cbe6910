package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/wipgo/wipgo/wip"
)

func TestCallReadsEachValueByItsType(t *testing.T) {
	photo := filepath.Join(t.TempDir(), "photo")
	require.NoError(t, os.WriteFile(photo, []byte("\xff\xfe\r\n"), 0o600))
	term := terminalAt(t, teaHandler(t, newTeaShop()))
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"title=007", "count=7", "hot=true"}, `{"title":"007","count":7,"hot":true}`},
		{[]string{"title=a=b", "size=Large"}, `{"title":"a=b","size":"large"}`},
		{[]string{"title=", "tags=a,b"}, `{"title":"","tags":["a,b"]}`},
		{[]string{"title=[1]", "tags=a", "tags=[b]", "lots=1", "lots=2"}, `{"title":"[1]","tags":["a","[b]"],"lots":[1,2]}`},
		{[]string{"title=@x", `tags=["a", "b"]`, "beside=shop/green/"}, `{"title":"@x","tags":["a","b"],"beside":"/shop/green"}`},
		{[]string{"title=a", "photo=@" + photo}, `{"title":"a","photo":"//4NCg=="}`},
		{[]string{"title=null", "extra=12345678901234567890"}, `{"title":"null","extra":12345678901234567890}`},
		{[]string{"--args", `{"title":"a","count":"1","extra":[1.10]}`, "title=b"}, `{"title":"b","count":1,"extra":[1.10]}`},
	} {
		got := term.wip(append([]string{"call", "/shop", "order", "--json"}, c.args...)...)
		assert.Equal(t, screen{0, c.want + "\n", ""}, got, "%q", c.args)
	}
}

func TestArgsComeFromAFileOrStandardInputAsEditorsSaveThem(t *testing.T) {
	term := terminalAt(t, teaHandler(t, newTeaShop()))
	const clean = "{\n  \"title\": \"緑茶\"\n}\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "args.json")
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), utf16} {
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		term.stdin = text
		for _, source := range []string{"@" + file, "-"} {
			assert.Equal(t, screen{0, "{\n  \"title\": \"緑茶\"\n}\n", ""}, term.wip("call", "/shop", "order", "--args", source))
		}
	}
}

func TestExitStatusSaysWhatHappened(t *testing.T) {
	shop := newTeaShop()
	term := terminalAt(t, teaHandler(t, shop))
	for _, c := range []struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		{[]string{"call", "/shop", "sip", "--json"}, 0, `{"$case":"ok","value":1}` + "\n", ""},
		{[]string{"call", "/shop", "buy", "--json"}, 4, `{"$case":"sold_out"}` + "\n", ""},
		{[]string{"call", "/shop", "buy"}, 4, "{\n  \"$case\": \"sold_out\"\n}\n", `returned "sold_out"`},
		{[]string{"call", "/shop", "crash"}, 3, "", "may or may not have run"},
		{[]string{"call", "/shop", "crash", "--json"}, 3, "", `{"error":{"code":"operation_outcome_unknown"`},
		{[]string{"call", "/shop", "refuse"}, 1, "", "permission_denied"},
		{[]string{"call", "/shed", "sip"}, 1, "", "/shed"},
		{[]string{"call", "/shop", "ordre"}, 1, "", `it has: "order"`},
		{[]string{"call", "/shop", "order"}, 1, "", "operation order(\n"},
		{[]string{"call", "/shop", "order", "titel=a"}, 1, "", "operation order(\n"},
		{[]string{"call", "/shop", "order", "title=a", "count=1.5"}, 1, "", "invalid_arguments: count: "},
		{[]string{"call", "/shop", "order", "title=a", "title=b"}, 1, "", "title: it is given 2 times"},
		{[]string{"call", "/shop", "order", "title=a", "beside="}, 1, "", "beside: the path is empty"},
		{[]string{"call", "/shop", "order", "title=\xff"}, 1, "", "not UTF-8"},
		{[]string{"call", "/shop", "order", "title=a", "\xff=a"}, 2, "", "not UTF-8"},
		{[]string{"call", "/both", "about"}, 2, "", "/::tea, /::twin\nName one with --interface."},
		{[]string{"call", "/both", "about", "-i", "twin"}, 0, "\"Two ways\"\n", ""},
		{[]string{"call", "/both", "/::tea#about"}, 0, "\"Two ways\"\n", ""},
		{[]string{"call", "/both", "about", "-i", "shop"}, 1, "", "interface_mismatch"},
		{[]string{"call", "/shop"}, 2, "", "too few arguments"},
		{[]string{"call", "", "sip"}, 2, "", "the path is empty"},
		{[]string{"call", "/shop/../both", "sip"}, 2, "", ".."},
		{[]string{"call", "/shop", "order", "title=green", "tea"}, 2, "", `"tea" is not name=value`},
		{[]string{"call", "/shop", "order", "--title", "a"}, 2, "", "written name=value"},
		{[]string{"call", "/shop", "order", `{"title":"a"}`}, 2, "", "go after --args"},
		{[]string{"call", "/shop", "order", "--args", "a.json"}, 2, "", "--args @FILE"},
		{[]string{"call", "/shop", "order", "--args", "@" + filepath.Join(t.TempDir(), "a.json")}, 2, "", "a.json"},
		{[]string{"call", "/shop", "order", "--args", "-"}, 2, "", "standard input is empty"},
		{[]string{"call", "/shop", "order", "--args", "{\"title\":\"a\",\n}"}, 2, "", "not valid JSON: line"},
		{[]string{"call", "/shop", "order", "--args", `{"title":"a","title":"b"}`}, 2, "", "duplicate"},
		{[]string{"call", "/shop", "order", "--args", "{\"title\":\"caf\xe9\"}"}, 2, "", "UTF-8"},
		{[]string{"tree", "--depth", "-1"}, 2, "", "--depth"},
		{[]string{"tree", "--endpoint", ""}, 2, "", "--endpoint is empty"},
		{[]string{"check", "http://127.0.0.1/wip"}, 2, "", "after --endpoint"},
		{[]string{"check", "/shed"}, 1, "", "not_found"},
		{[]string{"tre"}, 2, "", "tree"},
		{[]string{"help", "tre"}, 2, "", "tree"},
		{[]string{"completion", "bsh"}, 2, "", "bash"},
		{[]string{"tree", "--bogus", "--json"}, 2, "", `{"error":{"code":"usage"`},
		{[]string{"call", "/shop", "order", "--args", `{"title":"a"}`, "--args", `{"title":"b"}`}, 2, "", "more than once"},
	} {
		got := term.wip(c.args...)
		assert.Equal(t, c.status, got.status, "%q", c.args)
		assert.Equal(t, c.stdout, got.stdout, "%q", c.args)
		assert.Contains(t, got.stderr, c.stderr, "%q", c.args)
		assert.Equal(t, c.stderr == "", got.stderr == "", "%q: %s", c.args, got.stderr)
	}
	assert.Zero(t, shop.runs.Load())
}

func TestALostAnswerIsUnknownOnlyOnceTheCallWasSent(t *testing.T) {
	sound := teaHandler(t, newTeaShop())
	for route, status := range map[wip.Route]int{wip.RouteFetchInterface: exitFailed, wip.RouteCallOperation: exitUnknown} {
		for _, c := range []struct{ loss, timeout, says string }{
			{"interrupt", "0", "interrupted"}, {"timeout", "500ms", "within 500ms"}, {"drop", "0", "no answer"},
		} {
			t.Run(string(route)+" "+c.loss, func(t *testing.T) {
				t.Parallel()
				ctx, interrupt := context.WithCancelCause(t.Context())
				defer interrupt(nil)
				requests := make(chan struct{}, 10)
				term := terminalAt(t, onRoute(route, func(_ http.ResponseWriter, r *http.Request) {
					requests <- struct{}{}
					_, _ = io.Copy(io.Discard, r.Body)
					switch c.loss {
					case "interrupt":
						interrupt(errors.New("interrupt signal received")) // as signal.NotifyContext does
					case "drop":
						panic(http.ErrAbortHandler)
					}
					<-r.Context().Done()
				}, sound))
				got := term.wipUntil(ctx, "call", "/shop", "sip", "--timeout", c.timeout)
				assert.Equal(t, status, got.status)
				assert.Contains(t, got.stderr, c.says)
				if route == wip.RouteCallOperation {
					assert.Len(t, requests, 1)
				}
			})
		}
	}
}

func TestAResultThatCannotBeWrittenIsNotReportedAsNoEffect(t *testing.T) {
	term := terminalAt(t, teaHandler(t, newTeaShop()))
	_, closed := io.Pipe()
	require.NoError(t, closed.Close())
	var stderr strings.Builder
	status := run(t.Context(), []string{"call", "/shop", "sip"}, process{nil, closed, &stderr, func(name string) string { return term.env[name] }})
	assert.Equal(t, exitUnknown, status)
	assert.Contains(t, stderr.String(), "the operation ran")
}

func TestAnInterruptEndsTheWaitForStandardInput(t *testing.T) {
	stdin, typist := io.Pipe()
	defer typist.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	go func() { _, _ = io.WriteString(typist, "{"); interrupt() }()
	_, err := readArguments(ctx, nil, []string{"-"}, nil, stdin)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestJSONIsOneLineHoweverTheHostLaysItOut(t *testing.T) {
	term := terminalAt(t, tampered{route: wip.RouteCallOperation, answer: rewriting(`,"value"`, ",\r\n\t\"value\"")}.around(teaHandler(t, newTeaShop())))
	assert.Equal(t, `{"$case":"ok","value":1}`+"\n", term.wip("call", "/shop", "sip", "--json").stdout)
}

func TestADeepResultIsPrintedOnOneLine(t *testing.T) {
	for depth, lines := range map[int]int{maxIndent: 2*maxIndent + 1, maxIndent + 1: 1, 9000: 1} {
		var out strings.Builder
		require.NoError(t, writeResult(&out, []byte(strings.Repeat("[", depth)+"1"+strings.Repeat("]", depth)), true))
		assert.Equal(t, lines, strings.Count(out.String(), "\n"), depth)
	}
}
