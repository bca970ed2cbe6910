package main

import (
	"context"
	"flag"
	"fmt"
	"net/http/httptest"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

var soakFor = flag.Duration("soak", 10*time.Minute, "how long the soak lasts")

const (
	soakWorkers = 4
	soakPace    = 250 * time.Millisecond // between one worker's rounds
)

// soakSection runs mixed load over loopback while Objects, mounts and Interfaces come
// and go, and prints the live heap and the goroutines each minute.
func soakSection() error {
	back, front := soakHost(), soakHost()
	backServer := httptest.NewServer(echoWith(back))
	defer backServer.Close()
	front.Mount("/far", proxy.New(backServer.URL+endpoint))
	server := httptest.NewServer(echoWith(front))
	defer server.Close()
	s := &soaker{front: front, remote: client.Checked(must(client.HTTP(server.URL + endpoint))), backURL: backServer.URL + endpoint}

	ctx, stop := context.WithCancelCause(context.Background())
	var workers sync.WaitGroup
	for worker := range soakWorkers {
		workers.Go(func() {
			pace := time.Tick(soakPace)
			for round := 0; ctx.Err() == nil; round++ {
				if err := s.round(strconv.Itoa(round*soakWorkers + worker)); err != nil {
					stop(err)
				}
				<-pace
			}
		})
	}
	s.report(ctx)
	err := context.Cause(ctx)
	stop(nil)
	workers.Wait()
	return err
}

// report prints a line each minute, until the soak is over or has failed.
func (s *soaker) report(ctx context.Context) {
	fmt.Printf("\n%8s %10s %14s %11s %10s\n", "time", "requests", "live heap, KiB", "goroutines", "CPU")
	for passed := time.Duration(0); passed < *soakFor; {
		wait := min(time.Minute, *soakFor-passed)
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		passed += wait
		runtime.GC()
		runtime.GC() // a sync.Pool lets go only at the second
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		fmt.Printf("%8v %10d %14d %11d %10v\n", passed, s.requests.Load(), stats.HeapAlloc>>10, runtime.NumGoroutine(), processorClock.now().Round(time.Second))
	}
}
