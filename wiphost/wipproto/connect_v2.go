package wipproto

import (
	"context"
	"io"
	"reflect"

	connectv2 "connectrpc.com/connect/v2"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wipgo/wipgo/wiphost"
)

// connectV2Layer runs an RPC in a Server of Connect's version 2, which has the interceptors.
func connectV2Layer(method protoreflect.MethodDescriptor, interceptors []connectv2.ServerInterceptor) layer {
	spec := connectV2Spec(method)
	server := connectv2.NewServer(interceptors...)
	server.Register(connectv2.Method{Spec: spec, Handler: serveUnary})
	return func(ctx context.Context, request any, next grpc.UnaryHandler) (any, error) {
		s := &unaryStream{request: request, next: next}
		err := server.Call(context.WithValue(ctx, unaryStreamKey{}, s), spec.Procedure, newConnectV2Info(ctx, spec), s)
		return s.response, err
	}
}

func connectV2Spec(method protoreflect.MethodDescriptor) connectv2.Spec {
	return connectv2.Spec{
		StreamType: connectv2.StreamTypeUnary, Schema: method, Procedure: fullMethodOf(method),
		IdempotencyLevel: connectv2.IdempotencyLevel(idempotencyOf(method)),
	}
}

func newConnectV2Info(ctx context.Context, spec connectv2.Spec) *connectv2.CallInfo {
	info := &connectv2.CallInfo{Spec: spec, Protocol: "wip", Codec: "json"}
	if sent := wiphost.Request(ctx); sent != nil {
		info.PeerAddr = sent.RemoteAddr
		for name, values := range sent.Header.Clone() {
			info.RequestHeader().SetValues(name, values)
		}
	}
	return info
}

// serveUnary does what a generated handler does. Interceptors may have wrapped the stream.
func serveUnary(ctx context.Context, _ connectv2.Spec, stream connectv2.ServerStream) error {
	s, ok := ctx.Value(unaryStreamKey{}).(*unaryStream)
	if !ok {
		return errLostContext
	}
	if err := stream.Receive(s.request); err != nil {
		return err
	}
	response, err := s.next(ctx, s.request)
	if err != nil {
		return err
	}
	return stream.Send(response)
}

// A unaryStream is a stream of one request and one response.
type unaryStream struct {
	request, response any
	next              grpc.UnaryHandler
	received          bool
}

type unaryStreamKey struct{}

func (s *unaryStream) Receive(into any) error {
	if s.received {
		return io.EOF
	}
	s.received = true
	if into != s.request {
		proto.Merge(into.(proto.Message), s.request.(proto.Message))
	}
	return nil
}

func (*unaryStream) SendHeaders() error { return nil }

func (s *unaryStream) Send(response any) error {
	s.response = response
	return nil
}

// isConnectV2Stream reports whether t is one of the structs that are generated around a stream.
func isConnectV2Stream(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Type == reflect.TypeFor[connectv2.ServerStream]()
}
