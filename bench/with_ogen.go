package main

import (
	"context"
	"strings"

	"github.com/wipgo/wipgo/bench/recordapi"
)

func withOgen[In, Out any](w workload[In, Out]) contestant {
	records := makeRecords(manyRecords)
	service := ogenService{records: listOf(len(records), func(i int) recordapi.Record { return recordapi.Record(records[i]) })}
	return withJSON("ogen, generated", w, must(recordapi.NewServer(service)), "/"+strings.ToLower(w.method))
}

// An ogenService has no validation of its own: ogen generates that from openapi.yaml.
type ogenService struct{ records []recordapi.Record }

func (ogenService) Add(_ context.Context, d *recordapi.Draft) (*recordapi.Record, error) {
	return &recordapi.Record{ID: newRecordID, Title: d.Title, Priority: d.Priority, Score: newRecordScore, Tags: d.Tags}, nil
}

func (s ogenService) List(_ context.Context, p *recordapi.Page) (*recordapi.Batch, error) {
	return &recordapi.Batch{Items: s.records[:p.Limit]}, nil
}

func (ogenService) Import(_ context.Context, b *recordapi.Batch) (*recordapi.Count, error) {
	return &recordapi.Count{Count: len(b.Items)}, nil
}
