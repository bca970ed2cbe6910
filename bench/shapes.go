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

// The levels of a deep record.
type (
	outerRecord struct {
		Name  string         `json:"name"`
		Inner []middleRecord `json:"inner"`
	}
	middleRecord struct {
		Level int         `json:"level"`
		Inner innerRecord `json:"inner"`
	}
	innerRecord struct {
		Note  *string       `json:"note,omitempty"`
		Inner Box[Box[int]] `json:"inner"`
	}
)

// shapesSection sends a value and gets it back, beside the two fastest reflective peers.
func shapesSection() error {
	return errors.Join(
		roundTrip("one float", -0.8372649105273418),
		roundTrip("map of one", map[string]int{"player 1": 512}),
		shapesOfSize(1),
		shapesOfSize(1000),
	)
}

// shapesOfSize times each shape at n times a small size, which is four items for most.
func shapesOfSize(n int) error {
	random := rand.New(rand.NewPCG(3, uint64(n)))
	items := 4 * n
	data := listOf(256*n, func(int) byte { return byte(random.Uint32()) })
	scores := map[string]int{}
	for i := range items {
		scores[fmt.Sprint("player ", i)] = random.IntN(1000)
	}
	size := fmt.Sprint(" × ", n)
	return errors.Join(
		roundTrip("long text"+size, strings.Repeat("A line of prose, with a \"quotation\" in it and a break at its end, as mail has.\n", items)),
		roundTrip("non-ASCII text"+size, listOf(items, func(i int) string { return fmt.Sprint("庭の手入れと café の予約 🌱 ", i) })),
		roundTrip("bytes"+size, data),
		roundTrip("times"+size, listOf(items, func(int) time.Time { return time.Unix(random.Int64N(2e9), 0).UTC() })),
		roundTrip("full-length floats"+size, listOf(items, func(int) float64 { return random.NormFloat64() })),
		roundTrip("map"+size, scores),
		roundTrip("deep records"+size, listOf(n, deepRecord)),
		jsonRoundTrip("json"+size, n),
		unionRoundTrip("unions"+size, items),
	)
}

func deepRecord(i int) outerRecord {
	inner := innerRecord{Note: new("note"), Inner: Box[Box[int]]{Box[int]{i}}}
	return outerRecord{Name: "top", Inner: listOf(3, func(level int) middleRecord { return middleRecord{level, inner} })}
}

// sendingBack is the workload that returns its input.
func sendingBack[T any](value T) workload[Box[T], Box[T]] {
	return workload[Box[T], Box[T]]{serve: func(in Box[T]) Box[T] { return in }, input: Box[T]{value}}
}

func roundTrip[T any](row string, value T) error {
	w := sendingBack(value)
	return compare(row, processorClock, withWipgo(w), withEcho(w), withHuma(w))
}

// jsonRoundTrip sends records as a json value. wipgo keeps its numbers' digits, and the peers make floats.
func jsonRoundTrip(row string, records int) error {
	text := must(json.Marshal(Batch{makeRecords(records)}))
	var withFloats any
	mustSucceed(json.Unmarshal(text, &withFloats))
	ours, theirs := sendingBack(decodeKeepingDigits[any](text)), sendingBack(withFloats)
	return compare(row, processorClock, withWipgo(ours), withEcho(theirs), withHuma(theirs))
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
	// A taggedFigure is how the peers, which have no unions, would carry a figure.
	taggedFigure struct {
		Kind   string  `json:"kind"`
		Square *square `json:"square,omitempty"`
		Oblong *oblong `json:"oblong,omitempty"`
	}
	// A wireFigure reads either case as wipgo sends it.
	wireFigure struct {
		Case  string                            `json:"$case"`
		Value struct{ Side, Width, Height int } `json:"value"`
	}
)

func (s square) area() int { return s.Side * s.Side }
func (o oblong) area() int { return o.Width * o.Height }

func unionRoundTrip(row string, figures int) error {
	var cases []map[string]any
	var tagged []taggedFigure
	for i := range figures / 2 {
		s, o := square{i}, oblong{i, 2}
		cases = append(cases, map[string]any{"$case": "square", "value": s}, map[string]any{"$case": "oblong", "value": o})
		tagged = append(tagged, taggedFigure{Kind: "square", Square: &s}, taggedFigure{Kind: "oblong", Oblong: &o})
	}
	ours := contestant{name: wipgoName, prepare: func() task {
		value := &service[Box[[]figure], Box[[]figure]]{serve: sendingBack[[]figure](nil).serve}
		host := hostWith(value, registry.Union[figure](square{}, oblong{}))
		arguments := must(json.Marshal(Box[[]map[string]any]{cases}))
		return calling(host, servicePath, "write", arguments, decodeKeepingDigits[Box[[]wireFigure]](arguments))
	}}
	theirs := sendingBack(tagged)
	return compare(row, processorClock, ours, withEcho(theirs), withHuma(theirs))
}
