package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http/httptest"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/wipgo/wipgo/bench/recordpb/recordpbconnect"
	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
)

// clientSection times calls from Go values to Go values over loopback, one at a time.
func clientSection() error {
	// By default Connect gzips every response, which over loopback only costs it time.
	_, handler := recordpbconnect.NewRecordsHandler(newProtoService(), connect.WithCompressMinBytes(math.MaxInt))
	server := httptest.NewServer(handler)
	defer server.Close()
	records := recordpbconnect.NewRecordsClient(server.Client(), server.URL, connect.WithProtoJSON())
	return errors.Join(
		compareClients(smallCall(), records.Add),
		compareClients(recordsOut(manyRecords), records.List),
		compareClients(recordsIn(manyRecords), records.Import),
	)
}

func compareClients[In, Out any, Request, Response proto.Message](w workload[In, Out], rpc func(context.Context, Request) (Response, error)) error {
	server := httptest.NewServer(echoWith(w.host()))
	defer server.Close()
	ours := w.contestant(wipgoName, func(input In) task { return callingRemote(w, server.URL, servicePath, input) })
	theirs := w.contestant(connectName, func(input In) task { return callingRPC(rpc, input, w.serve(input)) })
	return compare("client, "+w.name, wallClock, ours, theirs)
}

// callingRemote makes the task of a call by wipgo's client to the workload's service.
func callingRemote[In, Out any](w workload[In, Out], serverURL string, path wip.Path, input In) task {
	object := observeRemote(serverURL, path)
	return returning(w.serve(input), func() (Out, error) { return callRemote[Out](object, w.operation(), input) })
}

func observeRemote(serverURL string, path wip.Path) *client.Object {
	return must(must(client.Open(serverURL+endpoint)).Observe(context.Background(), path, 0))
}

func callRemote[Out any](object *client.Object, operation string, arguments any) (result Out, err error) {
	err = object.Call(context.Background(), operation, arguments, &result)
	if err != nil && wip.CodeOf(err) == wip.CodeInvalidArguments {
		err = fmt.Errorf("%w: %w", errRefused, err)
	}
	return result, err
}

// callingRPC makes the task of a call by Connect's client. Converting between the
// workload's structs and the messages is not timed, since its users have only messages.
func callingRPC[In, Out any, Request, Response proto.Message](rpc func(context.Context, Request) (Response, error), input In, want Out) task {
	var request Request
	request = request.ProtoReflect().Type().New().Interface().(Request)
	mustSucceed(protojson.Unmarshal(must(json.Marshal(input)), request))
	var response Response
	return task{
		run: func() (err error) {
			response, err = rpc(context.Background(), request)
			if err != nil && connect.CodeOf(err) == connect.CodeInvalidArgument {
				err = fmt.Errorf("%w: %w", errRefused, err)
			}
			return err
		},
		check: func() error { return sameAnswer(decodeKeepingDigits[Out](must(protojson.Marshal(response))), want) },
	}
}
