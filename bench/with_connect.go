package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"unicode/utf8"

	"connectrpc.com/connect"

	"github.com/wipgo/wipgo/bench/recordpb"
)

const procedure = "/bench.Records/Run"

func withConnect[In, Out any](handler func() http.Handler) entrant[In, Out] {
	return func(j job[In, Out], input In) contestant {
		return entering("Connect, JSON", newPoster(handler(), procedure, must(json.Marshal(input))), j.do(input), readJSON)
	}
}

// Connect's rules are written by hand, which is the cheapest that they can be.
var errRule = connect.NewError(connect.CodeInvalidArgument, errors.New("a rule is broken"))

func keepsRules(title string, priority int32) bool {
	n := utf8.RuneCountInString(title)
	return n >= 1 && n <= 200 && priority >= 0 && priority <= 5
}

func connectSmall() http.Handler {
	return connect.NewUnaryHandlerSimple(procedure, func(_ context.Context, d *recordpb.Draft) (*recordpb.Record, error) {
		if !keepsRules(d.Title, d.Priority) {
			return nil, errRule
		}
		return &recordpb.Record{Id: 1042, Title: d.Title, Priority: d.Priority, Score: 0.75, Tags: d.Tags}, nil
	})
}

func connectOut() http.Handler {
	var items []*recordpb.Record
	for _, r := range makeRecords(1000) {
		items = append(items, &recordpb.Record{Id: int32(r.ID), Title: r.Title, Done: r.Done, Priority: int32(r.Priority), Score: r.Score, Tags: r.Tags})
	}
	return connect.NewUnaryHandlerSimple(procedure, func(_ context.Context, p *recordpb.Page) (*recordpb.Batch, error) {
		if p.Limit < 1 {
			return nil, errRule
		}
		return &recordpb.Batch{Items: items[:p.Limit]}, nil
	})
}

func connectIn() http.Handler {
	return connect.NewUnaryHandlerSimple(procedure, func(_ context.Context, b *recordpb.Batch) (*recordpb.Count, error) {
		for _, r := range b.Items {
			if !keepsRules(r.Title, r.Priority) {
				return nil, errRule
			}
		}
		return &recordpb.Count{Count: int32(len(b.Items))}, nil
	})
}
