// Bench times wipgo beside its peers on the same work, in one run, and checks
// every contestant's answers.
//
//	go run -C bench . [flags] [section]...
//
// With no section it runs all but loopback and soak. -help lists the sections.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"regexp"
	"runtime"
	"slices"
	"time"
)

var (
	rounds = flag.Int("rounds", 25, "how many turns each contestant gets; the median counts")
	turn   = flag.Duration("turn", 35*time.Millisecond, "how long a turn lasts")
	only   = regexp.MustCompile("")
)

// A section is a group of rows that the command line can name.
type section struct {
	name, about string
	run         func() error
	onlyByName  bool
}

var sections = []section{
	{name: "peers", run: peersSection, about: "a small call, and 1,000 records out and in, beside other frameworks"},
	{name: "shapes", run: shapesSection, about: "one float, a map of one, and other shapes of data"},
	{name: "database", run: databaseSection, about: "a read and a checked write of a PostgreSQL row; needs " + postgresVariable},
	{name: "proxy", run: proxySection, about: "a small call through the proxy"},
	{name: "client", run: clientSection, about: "the client and a Host beside Connect's client and server"},
	{name: "protobuf", run: protobufSection, about: "one service through wipproto and through Connect's JSON"},
	{name: "validators", run: validatorsSection, about: "validators of deep values"},
	{name: "hiding", run: hidingSection, about: "hiding in results, and the four levels of authorization"},
	{name: "setup", run: setUpSection, about: "registering and mounting 1,000 and 10,000 Interfaces"},
	{name: "collections", run: collectionsSection, about: "calls on and in maps and slices of 100 and of 1,000,000"},
	{name: "host", run: hostSection, about: "observe, fetch_interface, growth with a call's size, and two cores"},
	{name: "loopback", run: loopbackSection, about: "requests per second from 32 connections; needs wrk", onlyByName: true},
	{name: "soak", run: soakSection, about: "the heap and the goroutines under long mixed load", onlyByName: true},
}

func main() {
	log.SetFlags(0)
	flag.TextVar(only, "only", regexp.MustCompile(""), "time only the contestants whose row/contestant matches this `regexp`")
	flag.Usage = usage
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func usage() {
	out := flag.CommandLine.Output()
	fmt.Fprint(out, "Usage: go run -C bench . [flags] [section]...\n\nSections; with none, all but loopback and soak run:\n")
	for _, s := range sections {
		fmt.Fprintf(out, "  %-12s %s\n", s.name, s.about)
	}
	fmt.Fprint(out, "\nFlags:\n")
	flag.PrintDefaults()
}

func run(names []string) error {
	if *rounds < 1 || *turn <= 0 {
		return errors.New("-rounds and -turn must be above zero")
	}
	selected, err := selectSections(names)
	if err != nil {
		return err
	}
	fmt.Printf("%s %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	var failures []error
	for _, s := range selected {
		fmt.Printf("\n== %s: %s\n", s.name, s.about)
		if err := s.run(); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
		}
	}
	if len(failures) == 0 && *profilePath != "" && !profiled {
		return errors.New("-cpuprofile found no contestant to profile; check -only and the sections")
	}
	return errors.Join(failures...)
}

func selectSections(names []string) ([]section, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(sections), func(s section) bool { return s.onlyByName }), nil
	}
	var selected []section
	for _, name := range names {
		i := slices.IndexFunc(sections, func(s section) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no section %q; -help lists them, and flags go before them", name)
		}
		selected = append(selected, sections[i])
	}
	return selected, nil
}

// must serves set-up, which has no way to go on after an error.
func must[T any](value T, err error) T {
	mustSucceed(err)
	return value
}

func mustSucceed(err error) {
	if err != nil {
		panic(err)
	}
}
