package main

import (
	"context"
	"errors"
	"unicode/utf8"

	"connectrpc.com/connect"

	"github.com/wipgo/wipgo/bench/recordpb"
	"github.com/wipgo/wipgo/bench/recordpb/recordpbconnect"
)

const connectName = "Connect, JSON"

func withConnect[In, Out any](w workload[In, Out], options ...connect.HandlerOption) contestant {
	prefix, handler := recordpbconnect.NewRecordsHandler(newProtoService(), options...)
	return withJSON(connectName, w, handler, prefix+w.method)
}

// A protoService has its rules written by hand, which is the cheapest that they can be.
type protoService struct{ records []*recordpb.Record }

func newProtoService() *protoService {
	s := new(protoService)
	for _, r := range makeRecords(manyRecords) {
		s.records = append(s.records, &recordpb.Record{
			Id: int32(r.ID), Title: r.Title, Done: r.Done, Priority: int32(r.Priority), Score: r.Score, Tags: r.Tags,
		})
	}
	return s
}

var errBrokenRule = connect.NewError(connect.CodeInvalidArgument, errors.New("a rule is broken"))

func keepsRules(title string, priority int32) bool {
	length := utf8.RuneCountInString(title)
	return length >= 1 && length <= 200 && priority >= 0 && priority <= 5
}

func (*protoService) Add(_ context.Context, d *recordpb.Draft) (*recordpb.Record, error) {
	if !keepsRules(d.Title, d.Priority) {
		return nil, errBrokenRule
	}
	return &recordpb.Record{Id: newRecordID, Title: d.Title, Priority: d.Priority, Score: newRecordScore, Tags: d.Tags}, nil
}

func (s *protoService) List(_ context.Context, p *recordpb.Page) (*recordpb.Batch, error) {
	if p.Limit < 1 {
		return nil, errBrokenRule
	}
	return &recordpb.Batch{Items: s.records[:p.Limit]}, nil
}

func (*protoService) Import(_ context.Context, b *recordpb.Batch) (*recordpb.Count, error) {
	for _, r := range b.Items {
		if !keepsRules(r.Title, r.Priority) {
			return nil, errBrokenRule
		}
	}
	return &recordpb.Count{Count: int32(len(b.Items))}, nil
}
