package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/reflectdesc"
)

// loopbackSection drives the three workloads with wrk. The server gets one core, and wrk another.
func loopbackSection() error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	return errors.Join(compareRates(smallCall()), compareRates(recordsOut(manyRecords)), compareRates(recordsIn(manyRecords)))
}

// A sharedService gives a constant version, so that concurrent writes with one
// validator do not refuse each other.
type sharedService[In, Out any] struct{ service[In, Out] }

func (*sharedService[In, Out]) WIPVersion(context.Context) (string, error) { return "1", nil }

// A target is a request for wrk to repeat, and its rate in each round.
type target struct {
	name, url string
	body      []byte
	rates     []float64
}

func compareRates[In, Out any](w workload[In, Out]) error {
	if !picked(w.name, wipgoName) {
		return nil
	}
	host := hostWith(&sharedService[In, Out]{service[In, Out]{serve: w.serve}})
	call, _ := callBody(host, servicePath, w.operation(), must(reflectdesc.Marshal(w.input)))
	want := must(json.Marshal(w.serve(w.input)))
	e := echoWith(host)
	e.POST("/fixed", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, want) })
	e.POST("/by-hand", handlerByHand(w.serve))
	server := httptest.NewServer(e)
	defer server.Close()

	fixed := &target{name: "Echo, fixed bytes", url: server.URL + "/fixed", body: call}
	targets := []*target{
		fixed,
		{name: wipgoName, url: server.URL + callRoute, body: call},
		{name: echoName, url: server.URL + "/by-hand", body: must(json.Marshal(w.input))},
	}
	// wrk cannot run for less than a second, so there are fewer rounds than elsewhere.
	wrkRounds := max(1, *rounds/5)
	for range wrkRounds {
		for _, t := range targets {
			if err := errors.Join(t.checkAnswer(want), t.runWrk()); err != nil {
				return fmt.Errorf("%s/%s: %w", w.name, t.name, err)
			}
		}
	}
	fmt.Printf("\n%-44s %12s %9s\n", w.name+" over loopback", "requests/s", "share")
	for _, t := range targets {
		shares := listOf(wrkRounds, func(round int) float64 { return t.rates[round] / fixed.rates[round] })
		fmt.Printf("  %-42s %12.0f %8.0f%%\n", t.name, median(t.rates), 100*median(shares))
	}
	return nil
}

func (t *target) checkAnswer(want []byte) error {
	response, err := http.Post(t.url, "application/json", bytes.NewReader(t.body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if !bytes.Contains(answer, want) {
		return fmt.Errorf("wrong answer: %.300s", answer)
	}
	return nil
}

var wrkRate = regexp.MustCompile(`Requests/sec:\s*([\d.]+)`)

// runWrk adds the rate of one second.
func (t *target) runWrk() error {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	script := filepath.Join(dir, "post.lua")
	lua := fmt.Appendf(nil, "wrk.method = 'POST'\nwrk.headers['Content-Type'] = 'application/json'\nwrk.body = [==[%s]==]\n", t.body)
	if err := os.WriteFile(script, lua, 0o600); err != nil {
		return err
	}
	report, err := exec.Command("wrk", "-t1", "-c32", "-d1s", "-s", script, t.url).CombinedOutput()
	if err != nil {
		return fmt.Errorf("running wrk, which must be installed: %w\n%s", err, report)
	}
	match := wrkRate.FindSubmatch(report)
	someFailed := bytes.Contains(report, []byte("Non-2xx")) || bytes.Contains(report, []byte("Socket errors"))
	if match == nil || someFailed {
		return fmt.Errorf("some requests failed:\n%s", report)
	}
	rate, err := strconv.ParseFloat(string(match[1]), 64)
	t.rates = append(t.rates, rate)
	return err
}
