package service

import (
	"cmp"
	"strconv"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const defaultPageSize = 100

type pageRequest interface {
	GetPageSize() int32
	GetPageToken() string
}

// page answers a request for a page. A token is the id of the last row before it.
func page[Row any, Message interface{ GetId() int64 }](
	r pageRequest, message func(Row) Message, query func(after int64, size int32) ([]Row, error),
) (messages []Message, next string, err error) {
	after, err := strconv.ParseInt(cmp.Or(r.GetPageToken(), "0"), 10, 64)
	if err != nil {
		return nil, "", status.Error(codes.InvalidArgument, "page_token is not one that this service gave")
	}
	size := cmp.Or(r.GetPageSize(), defaultPageSize)
	rows, err := query(after, size+1) // the extra row tells whether there is another page
	if err != nil {
		return nil, "", err
	}
	for _, row := range rows[:min(len(rows), int(size))] {
		messages = append(messages, message(row))
	}
	if len(rows) > len(messages) {
		next = strconv.FormatInt(messages[len(messages)-1].GetId(), 10)
	}
	return messages, next, nil
}
