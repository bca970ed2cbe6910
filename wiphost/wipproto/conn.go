package wipproto

import (
	"context"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/wipgo/wipgo/wip"
)

// Conn returns a connection to a gRPC server in this process, for its generated
// client. Use it in tree.Rows and in methods of your own, where calling the
// server directly would pass by its interceptors.
//
// A call keeps its context, and so its transaction, and has the WIP caller's
// metadata and peer. A status that blames the request is also a refusal, and
// NotFound is [wip.NotFound], which tree.Rows takes to mean that there is no such record.
func Conn(service *grpc.ServiceDesc, server any, interceptors ...grpc.UnaryServerInterceptor) grpc.ClientConnInterface {
	c := &conn{server: server, interceptors: slices.Clone(interceptors), methods: map[string]grpc.MethodHandler{}}
	for _, method := range service.Methods {
		c.methods["/"+service.ServiceName+"/"+method.MethodName] = method.Handler
	}
	return c
}

type conn struct {
	server       any
	interceptors []grpc.UnaryServerInterceptor
	methods      map[string]grpc.MethodHandler // by full name
}

func (c *conn) Invoke(ctx context.Context, fullMethod string, request, response any, _ ...grpc.CallOption) error {
	generated, ok := c.methods[fullMethod]
	if !ok {
		return status.Errorf(codes.Unimplemented, "the service has no unary method %s", fullMethod)
	}
	// As over a network, each side has messages of its own.
	copyRequest := func(into any) error {
		proto.Merge(into.(proto.Message), request.(proto.Message))
		return nil
	}
	var rpc call
	rpc.start(ctx, c.server, fullMethod)
	answer, err := generated(c.server, ctx, copyRequest, func(_ context.Context, request any, _ *grpc.UnaryServerInfo, method grpc.UnaryHandler) (any, error) {
		return rpc.intercept(c.interceptors, request, func(ctx context.Context, request any) (any, error) {
			return rpc.count(func() (any, error) { return method(ctx, request) })
		})
	})
	if err != nil {
		return rpc.classify(err, wip.CodeNotFound)
	}
	proto.Merge(response.(proto.Message), answer.(proto.Message))
	return nil
}

func (*conn) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, status.Error(codes.Unimplemented, "wipproto.Conn has no streams")
}
