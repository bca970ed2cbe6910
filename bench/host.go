package main

import (
	"errors"
	"runtime"
	"sync"

	"github.com/wipgo/wipgo/reflectdesc"
)

// hostSection times what the peers have no match for, and how costs grow.
func hostSection() error {
	return errors.Join(
		compare("observe", processorClock, forSizes("Object", observingShelf, 1, 1000, 10_000)...),
		compare("fetch_interface", processorClock, contestant{name: wipgoName, prepare: fetchingInterface}),
		compareGrowth("growth, out", recordsOut),
		compareGrowth("growth, in", recordsIn),
		compareCores(),
	)
}

// forSizes returns a contestant for each size, named such as "1,000 Objects".
func forSizes(noun string, prepare func(size int) task, sizes ...int) []contestant {
	return listOf(len(sizes), func(i int) contestant {
		return contestant{name: quantity(sizes[i], noun), prepare: func() task { return prepare(sizes[i]) }}
	})
}

func observingShelf(objects int) task {
	host, _ := shelfHost(newMapShelf(objects - 1))
	return observing(host, shelfPath, objects)
}

func fetchingInterface() task {
	const request = `{"interface":{"name":"records","scope":"` + servicePath + `"}}`
	return asking(hostWith(&service[Batch, Batch]{}), "fetch_interface", request, `"parameters":`, 2)
}

func compareGrowth[In, Out any](row string, ofSize func(records int) workload[In, Out]) error {
	prepare := func(records int) task { return withWipgo(ofSize(records)).prepare() }
	return compare(row, processorClock, forSizes("record", prepare, 100, 1000, 10_000)...)
}

// compareCores shares read-only calls to one Object among two cores, and gives them all to one.
func compareCores() error {
	const calls = 2000
	w := smallCall()
	prepare := func(cores int) task {
		host := w.host()
		callers := listOf(cores, func(int) task {
			return calling(host, servicePath, "read", must(reflectdesc.Marshal(w.input)), w.serve(w.input))
		})
		return task{
			run: func() error {
				// Otherwise the garbage collector of one caller would get the second core.
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
				return runTogether(callers, calls/cores)
			},
			check: func() error {
				return errors.Join(listOf(cores, func(i int) error { return callers[i].check() })...)
			},
		}
	}
	return compare(quantity(calls, "read-only call"), wallClock, forSizes("core", prepare, 2, 1)...)
}

// runTogether runs each task so many times, in a goroutine of its own.
func runTogether(tasks []task, times int) error {
	failures := make([]error, len(tasks))
	var group sync.WaitGroup
	for i, t := range tasks {
		group.Go(func() {
			for range times {
				if err := t.run(); err != nil {
					failures[i] = err
					return
				}
			}
		})
	}
	group.Wait()
	return errors.Join(failures...)
}
