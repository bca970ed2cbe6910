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
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/reflectdesc"
)

// A collection gives a constant version, so that concurrent adds with one
// validator do not refuse each other.
type collection[In, Out any] struct{ service[In, Out] }

func (*collection[In, Out]) WIPVersion(context.Context) (string, error) { return "1", nil }

// loopback drives the three workloads with wrk. The server gets one core, and wrk another.
func loopback() error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	return errors.Join(overLoopback("small call", smallCall()),
		overLoopback("1,000 records out", recordsOut(1000)), overLoopback("1,000 records in", recordsIn(1000)))
}

func overLoopback[In, Out any](workload string, j job[In, Out]) error {
	if !chosen(workload) {
		return nil
	}
	host := hostOf(&collection[In, Out]{service[In, Out]{do: j.do}})
	call, _ := callBody(host, "/records", j.operation(), must(reflectdesc.Marshal(j.input)))
	plain, record := must(json.Marshal(j.input)), must(json.Marshal(j.do(j.input)))
	e := echoOf(host)
	e.POST("/fixed", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, record) })
	e.POST("/by-hand", byHand(j.do))
	server := httptest.NewServer(e)
	defer server.Close()

	targets := []struct {
		name, path string
		body       []byte
		rates      []float64
	}{{name: "Echo, fixed bytes", path: "/fixed", body: call}, {name: "wipgo", path: callRoute, body: call}, {name: "Echo by hand", path: "/by-hand", body: plain}}
	for range *rounds {
		for i := range targets {
			t := &targets[i]
			rate, err := drive(server.URL+t.path, t.body, record)
			if err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			t.rates = append(t.rates, rate)
		}
	}
	fmt.Printf("\n%-36s %12s %8s\n", workload+" over loopback", "requests/s", "share")
	for _, t := range targets {
		shares := several(*rounds, func(i int) float64 { return t.rates[i] / targets[0].rates[i] })
		slices.Sort(shares)
		fmt.Printf("  %-34s %12.0f %7.0f%%\n", t.name, slices.Sorted(slices.Values(t.rates))[*rounds/2], 100*shares[*rounds/2])
	}
	return nil
}

var wrkRate = regexp.MustCompile(`Requests/sec:\s*([\d.]+)`)

// drive checks that url answers with want, and returns its requests per second.
func drive(url string, body, want []byte) (float64, error) {
	response, err := http.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if answer, err := io.ReadAll(response.Body); err != nil || !bytes.Contains(answer, want) {
		return 0, fmt.Errorf("wrong answer: %s", answer)
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	script := filepath.Join(dir, "post.lua")
	lua := fmt.Appendf(nil, "wrk.method = 'POST'\nwrk.headers['Content-Type'] = 'application/json'\nwrk.body = [==[%s]==]\n", body)
	if err := os.WriteFile(script, lua, 0o600); err != nil {
		return 0, err
	}
	report, err := exec.Command("wrk", "-t1", "-c32", "-d1s", "-s", script, url).CombinedOutput()
	rate := wrkRate.FindSubmatch(report)
	if err != nil {
		return 0, fmt.Errorf("running wrk, which must be installed: %w\n%s", err, report)
	}
	if rate == nil || bytes.Contains(report, []byte("Non-2xx")) || bytes.Contains(report, []byte("Socket errors")) {
		return 0, fmt.Errorf("some requests failed:\n%s", report)
	}
	return strconv.ParseFloat(string(rate[1]), 64)
}
