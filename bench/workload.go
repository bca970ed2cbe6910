package main

import (
	"fmt"
	"math/rand/v2"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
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

// A workload is a function that every contestant serves, and what it is called with.
type workload[In, Out any] struct {
	name     string
	method   string // in the services that ogen and Connect generate
	readOnly bool
	serve    func(In) Out
	input    In
	invalid  *In // breaks a rule; nil if there are no rules
}

// contestant enters the workload. Sending makes the task that sends an input.
func (w workload[In, Out]) contestant(name string, sending func(input In) task) contestant {
	c := contestant{name: name, prepare: func() task { return sending(w.input) }}
	if w.invalid != nil {
		c.prepareInvalid = func() task { return sending(*w.invalid) }
	}
	return c
}

func smallCall() workload[Draft, Record] {
	return workload[Draft, Record]{
		name: "small call", method: "Add",
		serve: func(d Draft) Record {
			return Record{ID: newRecordID, Title: d.Title, Priority: d.Priority, Score: newRecordScore, Tags: d.Tags}
		},
		input:   Draft{Title: "Renew the backup plan", Priority: 3, Tags: []string{"home", "urgent", "money"}},
		invalid: &Draft{Title: "Too important", Priority: 6, Tags: []string{}},
	}
}

// What the small call adds to a Draft.
const (
	newRecordID    = 1042
	newRecordScore = 0.75
)

// manyRecords is the size of the large workloads.
const manyRecords = 1000

func recordsOut(n int) workload[Page, Batch] {
	records := makeRecords(n)
	return workload[Page, Batch]{
		name: quantity(n, "record") + " out", method: "List", readOnly: true,
		serve: func(p Page) Batch { return Batch{records[:p.Limit]} },
		input: Page{n}, invalid: &Page{0},
	}
}

func recordsIn(n int) workload[Batch, Count] {
	invalid := Batch{makeRecords(n)}
	invalid.Items[n-1].Title = ""
	return workload[Batch, Count]{
		name: quantity(n, "record") + " in", method: "Import",
		serve: func(b Batch) Count { return Count{len(b.Items)} },
		input: Batch{makeRecords(n)}, invalid: &invalid,
	}
}

var words = []string{"renew", "the", "quarterly", "backup", "plan", "review", "invoice", "for", "garden", "release", "notes", "call"}

// makeRecords returns the same records each time.
func makeRecords(n int) []Record {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return words[random.IntN(len(words))] }
	return listOf(n, func(i int) Record {
		return Record{
			ID: i + 1, Title: fmt.Sprint(word(), " ", word(), " ", word(), " ", i), Done: random.IntN(2) == 0,
			Priority: random.IntN(6), Score: float64(random.IntN(10000)) / 100, Tags: []string{word(), word(), word()},
		}
	})
}

func listOf[T any](n int, item func(i int) T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = item(i)
	}
	return list
}

// quantity returns text such as "1 record" or "1,000 records".
func quantity(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return message.NewPrinter(language.English).Sprintf("%d %s", n, noun)
}
