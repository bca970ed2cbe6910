package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"strconv"
)

const postgresVariable = "WIPGO_TEST_POSTGRES"

// A rowClient reads and edits one row over loopback. An edit is conditional on
// the version that the client saw last.
type rowClient struct {
	get  func() (Record, error)
	edit func(Draft) (Record, error)
}

// errOutdated is matched by the error of an edit that was refused because the row had changed.
var errOutdated = errors.New("the row has changed")

// databaseSection times calls from a Go client to PostgreSQL and back, one at a time.
func databaseSection() (err error) {
	databaseURL := os.Getenv(postgresVariable)
	if databaseURL == "" {
		const missing = postgresVariable + " is not set; `source .ci/postgres` starts a database and sets it"
		if os.Getenv("CI") != "" {
			return errors.New(missing)
		}
		fmt.Println("\nskipped: " + missing)
		return nil
	}
	ctx := context.Background()
	d := &databaseBench{unused: makeRecords(manyRecords)}
	d.store, err = openStore(ctx, databaseURL, d.unused)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.store.close(ctx)) }()

	hostServer := httptest.NewServer(echoWith(databaseHost(d.store)))
	defer hostServer.Close()
	restServer := httptest.NewServer(databaseByHand(d.store))
	defer restServer.Close()
	reloading := func(id int) rowClient { return wipgoRowClient(hostServer.URL, id, "edit") }
	skippingReload := func(id int) rowClient { return wipgoRowClient(hostServer.URL, id, "edit_without_reload") }
	byHand := func(id int) rowClient { return restRowClient(restServer.URL, id) }

	return errors.Join(
		compare("read of a row", wallClock, d.reader(wipgoName, reloading), d.reader(echoName, byHand)),
		compare("checked write of a row", wallClock, d.writer(wipgoName, reloading), d.writer(echoName, byHand)),
		compare("checked write with SkipReload", wallClock, d.writer(wipgoName, skippingReload), d.writer(echoName, byHand)),
	)
}

type databaseBench struct {
	store  *store
	unused []Record
}

// takeRow returns a row that no other task has, so that none outdates another's version.
func (d *databaseBench) takeRow() Record {
	row := d.unused[0]
	d.unused = d.unused[1:]
	return row
}

func (d *databaseBench) reader(name string, open func(id int) rowClient) contestant {
	return contestant{name: name, prepare: func() task {
		row := d.takeRow()
		t := returning(row, open(row.ID).get)
		t.counter = &d.store.statements
		return t
	}}
}

func (d *databaseBench) writer(name string, open func(id int) rowClient) contestant {
	return contestant{
		name:    name,
		prepare: func() task { return d.writing(open) },
		prepareInvalid: func() task {
			row := open(d.takeRow().ID)
			return returning(Record{}, func() (Record, error) { return row.edit(*smallCall().invalid) })
		},
	}
}

// writing makes the task that gives a row a new title each time.
func (d *databaseBench) writing(open func(id int) rowClient) task {
	want := d.takeRow()
	outdated := open(want.ID) // it misses every edit below
	current := open(want.ID)
	var answer Record
	var edits int
	draft := func() Draft { return Draft{Title: want.Title, Priority: want.Priority, Tags: want.Tags} }
	return task{
		counter: &d.store.statements,
		run: func() (err error) {
			edits++
			want.Title = "Edit number " + strconv.Itoa(edits)
			answer, err = current.edit(draft())
			return err
		},
		check: func() error {
			if _, err := outdated.edit(draft()); !errors.Is(err, errOutdated) {
				return errors.Join(errors.New("an edit of an old version was not refused as such"), err)
			}
			stored, err := findRecord(context.Background(), d.store.pool, want.ID)
			if err != nil {
				return err
			}
			return errors.Join(sameAnswer(answer, want), sameAnswer(stored, &storedRecord{want, int64(1 + edits)}))
		},
	}
}
