package main

import (
	"fmt"
	"math/rand/v2"
)

// Record is what the three workloads move. The validate tags serve wipgo and
// Echo, and the others Huma.
type Record struct {
	ID       int      `json:"id"`
	Title    string   `json:"title" validate:"min=1,max=200" minLength:"1" maxLength:"200"`
	Done     bool     `json:"done"`
	Priority int      `json:"priority" validate:"min=0,max=5" minimum:"0" maximum:"5"`
	Score    float64  `json:"score"`
	Tags     []string `json:"tags"`
}

// Draft is the small call's arguments.
type Draft struct {
	Title    string   `json:"title" validate:"min=1,max=200" minLength:"1" maxLength:"200"`
	Priority int      `json:"priority" validate:"min=0,max=5" minimum:"0" maximum:"5"`
	Tags     []string `json:"tags"`
}

// Page asks for records.
type Page struct {
	Limit int `json:"limit" validate:"min=1" minimum:"1"`
}

// Batch is many records. Echo's validator needs the dive.
type Batch struct {
	Items []Record `json:"items" validate:"dive"`
}

// Count is how many records came in.
type Count struct {
	Count int `json:"count"`
}

// A job is one workload: a function, an input, and one input that breaks a rule.
type job[In, Out any] struct {
	do       func(In) Out
	input    In
	invalid  *In
	readOnly bool
}

var words = []string{"renew", "the", "quarterly", "backup", "plan", "review", "invoice", "for", "garden", "release", "notes", "call"}

func makeRecords(n int) []Record {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return words[random.IntN(len(words))] }
	records := make([]Record, n)
	for i := range records {
		records[i] = Record{
			ID: i + 1, Title: fmt.Sprint(word(), " ", word(), " ", word(), " ", i), Done: random.IntN(2) == 0,
			Priority: random.IntN(6), Score: float64(random.IntN(10000)) / 100, Tags: []string{word(), word(), word()},
		}
	}
	return records
}

func smallCall() job[Draft, Record] {
	return job[Draft, Record]{
		do: func(d Draft) Record {
			return Record{ID: 1042, Title: d.Title, Priority: d.Priority, Score: 0.75, Tags: d.Tags}
		},
		input:   Draft{Title: "Renew the backup plan", Priority: 3, Tags: []string{"home", "urgent", "money"}},
		invalid: &Draft{Title: "Too important", Priority: 6, Tags: []string{}},
	}
}

func recordsOut(n int) job[Page, Batch] {
	records := makeRecords(n)
	return job[Page, Batch]{do: func(p Page) Batch { return Batch{records[:p.Limit]} }, input: Page{n}, invalid: &Page{0}, readOnly: true}
}

func recordsIn(n int) job[Batch, Count] {
	invalid := Batch{makeRecords(n)}
	invalid.Items[n-1].Title = ""
	return job[Batch, Count]{do: func(b Batch) Count { return Count{len(b.Items)} }, input: Batch{makeRecords(n)}, invalid: &invalid}
}
