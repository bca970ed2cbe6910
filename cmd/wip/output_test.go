package main

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

func TestAPathIsReadAsPeopleTypeIt(t *testing.T) {
	term := terminalAt(t, teaHandler(t, newTeaShop()))
	for _, typed := range []string{"/shop/green", "shop/green", "/shop/green/", "//shop/green", "./shop/green", "/shop//green", `"/shop/gr\u0065en"`} {
		assert.Equal(t, screen{0, "/shop/green  [/::tea]  \"Sencha\"\n", ""}, term.wip("tree", typed), typed)
	}
}

func TestJSONHasTheWiresForm(t *testing.T) {
	term := terminalAt(t, teaHandler(t, newTeaShop()))
	post := func(route, body string) string {
		response, err := http.Post(term.env["WIP_ENDPOINT"]+"/v1/"+route, "application/json", strings.NewReader(body))
		require.NoError(t, err)
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(answer)
	}
	assert.JSONEq(t, post("observe", `{"path":"/","depth":2}`), term.wip("tree", "--json").stdout)
	object := strings.TrimSuffix(post("observe", `{"path":"/shop","depth":0}`), "}")
	iface := post("fetch_interface", `{"interface":{"scope":"/shop","name":"shop"}}`)
	assert.JSONEq(t, object+`,"interfaces":[`+iface+`]}`, term.wip("inspect", "/shop", "--json").stdout)
}

func TestATreeTooLargeForTheHostIsDrawnLessDeep(t *testing.T) {
	host := wiphost.New(wiphost.MaxObjects(3))
	host.Mount("/shop", newTeaShop())
	handler, err := host.Handler()
	require.NoError(t, err)
	term := terminalAt(t, handler)
	assert.Contains(t, term.wip("tree").stdout, "└── shop/…")
	asked := term.wip("tree", "--depth", "2")
	assert.Equal(t, exitFailed, asked.status)
	assert.Contains(t, asked.stderr, "smaller --depth")
}

func TestInspectShowsTheInterfacesThatItCanRead(t *testing.T) {
	term := terminalAt(t, tampered{route: wip.RouteFetchInterface, answer: func(body string) string {
		if strings.Contains(body, `"name":"tea"`) {
			return strings.Replace(body, wip.Format, "wip-interface/2", 1)
		}
		return body
	}}.around(teaHandler(t, newTeaShop())))
	got := term.wip("inspect", "/both")
	assert.Equal(t, exitFailed, got.status)
	assert.Contains(t, got.stdout, `interface "/::twin"`)
	assert.Contains(t, got.stderr, "/::tea: unsupported Descriptor format")
}

func TestAHostsTextCannotDriveTheTerminal(t *testing.T) {
	shop := newTeaShop()
	shop.shelf["evil"+terminalAttack] = &tea{"a"}
	shop.shelf["plain"] = &tea{"a" + terminalAttack}
	sound := teaHandler(t, shop)
	term := terminalAt(t, sound)
	rude := terminalAt(t, onRoute(wip.RouteFetchInterface, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, terminalAttack, http.StatusBadGateway)
	}, sound))
	for _, args := range [][]string{
		{"tree"}, {"inspect", "/shop/plain"}, {"inspect", "/shop/evil" + terminalAttack}, {"inspect", "/both"}, {"inspect", "/" + terminalAttack},
		{"call", "/shop/plain", "about"}, {"call", "/shop", "refuse"}, {"call", "/both", "twin#about", "a=1"}, {"check"},
		{"__complete", "tree", "/shop/"}, {"__complete", "call", "/both", "-i", "twin", ""},
	} {
		for _, got := range []screen{term.wip(args...), term.wip(append([]string{args[0], "--json"}, args[1:]...)...), rude.wip(args...)} {
			assert.NotEmpty(t, got.stdout+got.stderr)
			assert.NotRegexp(t, "[\x00-\x08\x0b-\x1f\x7f-\u009f\u202e]|\nwip: fine", got.stdout+got.stderr, "%q", args)
		}
	}
	var about string
	require.NoError(t, json.Unmarshal([]byte(term.wip("call", "/shop/plain", "about", "--json").stdout), &about))
	assert.Equal(t, "a"+terminalAttack, about)
}

func BenchmarkCommand(b *testing.B) {
	shop := newTeaShop()
	for i := range 10000 {
		shop.shelf[strconv.Itoa(i)] = &tea{"Tea number " + strconv.Itoa(i)}
	}
	term := terminalAt(b, teaHandler(b, shop))
	term.stdin = `{"title":"a","tags":["tea"` + strings.Repeat(`,"green tea"`, 300000) + "]}"
	for _, line := range []string{
		"call /shop sip", "tree /both", "tree /shop", "tree /shop --json", "call /shop story", "call /shop order --args -",
		"call /shop order --args - --json", "check --calls", "__complete tree /shop/",
	} {
		b.Run(strings.ReplaceAll(line, "/", ""), func(b *testing.B) {
			for b.Loop() {
				require.Zero(b, term.wip(strings.Fields(line)...).status)
			}
		})
	}
}
