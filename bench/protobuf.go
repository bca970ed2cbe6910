package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"connectrpc.com/connect"

	"github.com/wipgo/wipgo/bench/recordpb/recordpbconnect"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wipproto"
)

// protobufSection serves one protoService both ways, in process.
func protobufSection() error {
	intercepted := smallCall()
	intercepted.name += " with an interceptor"
	passOn := connect.UnaryInterceptorFunc(func(next connect.UnaryFunc) connect.UnaryFunc {
		return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
			return next(ctx, request)
		}
	})
	return errors.Join(
		compareProtobuf(smallCall()),
		compareProtobuf(intercepted, connect.WithInterceptors(passOn)),
		compareProtobuf(recordsOut(manyRecords)),
		compareProtobuf(recordsIn(manyRecords)),
	)
}

func compareProtobuf[In, Out any](w workload[In, Out], options ...connect.HandlerOption) error {
	ours := w.contestant(wipgoName, func(input In) task {
		host := wiphost.New(wipproto.SupportConnect(options...))
		iface := host.Register(servicePath, "records", (*recordpbconnect.RecordsHandler)(nil))
		host.Mount(servicePath, newProtoService(), iface, tree.NoGuard())
		return calling(host, servicePath, strings.ToLower(w.method), must(json.Marshal(input)), w.serve(input))
	})
	return compare("protobuf, "+w.name, processorClock, ours, withConnect(w, options...))
}
