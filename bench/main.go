// Bench times wipgo beside its peers on the same work, in one run, and checks
// every answer.
//
//	go run -C bench . [-rounds N] [-only TEXT] [peers | shapes | host | loopback | soak]...
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

var (
	rounds  = flag.Int("rounds", 15, "how many turns each contestant gets; the median counts")
	turn    = flag.Duration("turn", 100*time.Millisecond, "how long a turn lasts")
	only    = flag.String("only", "", "time only rows whose `workload/contestant` matches this regular expression")
	profile = flag.String("cpuprofile", "", "write a CPU profile to this `file`")
)

var modes = map[string]func() error{"peers": peers, "shapes": shapes, "host": hostCosts, "loopback": loopback, "soak": soak}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(names []string) error {
	if len(names) == 0 {
		names = []string{"peers"}
	}
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	fmt.Printf("%s %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, name := range names {
		mode, ok := modes[name]
		if !ok {
			return fmt.Errorf("no mode %q; use peers, shapes, host, loopback or soak", name)
		}
		if err := mode(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
