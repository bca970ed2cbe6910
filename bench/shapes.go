package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/wipgo/wipgo/registry"
)

// Box holds a value of one shape.
type Box[T any] struct {
	Value T `json:"value"`
}

type (
	deep3 struct {
		Name  string  `json:"name"`
		Inner []deep2 `json:"inner"`
	}
	deep2 struct {
		Level int   `json:"level"`
		Inner deep1 `json:"inner"`
	}
	deep1 struct {
		Note  *string       `json:"note,omitempty"`
		Inner Box[Box[int]] `json:"inner"`
	}
)

// shapes times other shapes of data, there and back, beside the two fastest peers.
func shapes() error {
	var errs []error
	for _, n := range []int{1, 1000} {
		random := rand.New(rand.NewPCG(3, uint64(n)))
		data, scores := make([]byte, 256*n), map[string]int{}
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		for i := range 4 * n {
			scores[fmt.Sprint("player ", i)] = random.IntN(1000)
		}
		errs = append(errs,
			roundTrip("long text", n, strings.Repeat("A line of prose, with a \"quotation\" in it and a break at its end, as mail has.\n", 4*n)),
			roundTrip("non-ASCII text", n, several(4*n, func(i int) string { return fmt.Sprint("庭の手入れと café の予約 🌱 ", i) })),
			roundTrip("bytes", n, data),
			roundTrip("times", n, several(4*n, func(int) time.Time { return time.Unix(random.Int64N(2e9), 0).UTC() })),
			roundTrip("full-length floats", n, several(4*n, func(int) float64 { return random.NormFloat64() })),
			roundTrip("map", n, scores),
			roundTrip("deep records", n, several(n, func(i int) deep3 {
				return deep3{"top", several(3, func(level int) deep2 { return deep2{level, deep1{new("note"), Box[Box[int]]{Box[int]{i}}}} })}
			})),
			jsonTrip(n), unionTrip(n),
		)
	}
	return errors.Join(errs...)
}

func several[T any](n int, one func(i int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = one(i)
	}
	return all
}

func echoing[T any](value T) job[Box[T], Box[T]] {
	return job[Box[T], Box[T]]{do: func(in Box[T]) Box[T] { return in }, input: Box[T]{value}}
}

func roundTrip[T any](shape string, n int, value T) error {
	return contest(fmt.Sprint(shape, " × ", n), echoing(value), withWipgo, withEcho, withHuma)
}

// jsonTrip has a json value. wipgo keeps its numbers' digits, and the peers make floats.
func jsonTrip(n int) error {
	text := must(json.Marshal(Box[Batch]{Batch{makeRecords(n)}}))
	var floats Box[any]
	must(0, json.Unmarshal(text, &floats))
	exact := func(j job[Box[any], Box[any]], _ Box[any]) contestant {
		var digits Box[any]
		decoder := json.NewDecoder(strings.NewReader(string(text)))
		decoder.UseNumber()
		must(0, decoder.Decode(&digits))
		return withWipgo(j, digits)
	}
	return contest(fmt.Sprint("json × ", n), echoing(floats.Value), exact, withEcho, withHuma)
}

type (
	figure interface{ area() int }
	square struct {
		Side int `json:"side"`
	}
	oblong struct {
		Width  int `json:"width"`
		Height int `json:"height"`
	}
	// tagged is how the peers, which have no unions, would carry a figure.
	tagged struct {
		Kind   string  `json:"kind"`
		Square *square `json:"square,omitempty"`
		Oblong *oblong `json:"oblong,omitempty"`
	}
)

func (s square) area() int { return s.Side * s.Side }
func (o oblong) area() int { return o.Width * o.Height }

func unionTrip(n int) error {
	var cases []map[string]any
	var figures []tagged
	for i := range 2 * n {
		s, o := square{i}, oblong{i, 2}
		cases = append(cases, map[string]any{"$case": "square", "value": s}, map[string]any{"$case": "oblong", "value": o})
		figures = append(figures, tagged{Kind: "square", Square: &s}, tagged{Kind: "oblong", Oblong: &o})
	}
	unions := func(job[Box[[]tagged], Box[[]tagged]], Box[[]tagged]) contestant {
		value := &service[Box[[]figure], Box[[]figure]]{do: echoing[[]figure](nil).do}
		text := must(json.Marshal(Box[[]map[string]any]{cases}))
		var want Box[[]unionCase]
		must(0, json.Unmarshal(text, &want))
		return calling("wipgo", hostOf(value, registry.Union[figure](square{}, oblong{})), "/records", "write", text, want)
	}
	return contest(fmt.Sprint("unions × ", n), echoing(figures), unions, withEcho, withHuma)
}

type unionCase struct {
	Case  string `json:"$case"`
	Value struct {
		Side, Width, Height int
	} `json:"value"`
}
