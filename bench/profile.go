package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

var (
	profilePath = flag.String("cpuprofile", "", "time nothing, and write a CPU profile of the first contestant that -only picks to this `file`")
	profileFor  = flag.Duration("profiletime", 5*time.Second, "how long -cpuprofile runs its contestant")

	// profiled says that the one profile of this run has been taken.
	profiled bool
)

// profile writes a CPU profile of the contestant's work alone, without its set-up or checks.
func profile(row string, c contestant) error {
	if profiled {
		return nil
	}
	profiled = true
	t, err := c.ready()
	if err != nil {
		return err
	}
	file, err := os.Create(*profilePath)
	if err != nil {
		return err
	}
	runtime.GC()
	if err := errors.Join(runProfiled(t, file), file.Close()); err != nil {
		return err
	}
	fmt.Printf("\nwrote a profile of %s/%s to %s\n", row, c.name, *profilePath)
	return t.check()
}

func runProfiled(t task, file *os.File) error {
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	for start := time.Now(); time.Since(start) < *profileFor; {
		if err := t.run(); err != nil {
			return err
		}
	}
	return nil
}
