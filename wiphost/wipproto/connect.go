package wipproto

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"

	"connectrpc.com/connect"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wiphost"
)

// Only Connect's own Handler can apply HandlerOptions, and give a Request its Spec
// and Peer. So an RPC with either has one, to which an empty request is sent in memory.
// Its outermost interceptor puts the real message in and takes the response out,
// and its innermost calls the method. No message is marshaled.
func (r *rpc) connectLayer(method protoreflect.MethodDescriptor, options []connect.HandlerOption) layer {
	first := []connect.HandlerOption{
		connect.WithSchema(method), connect.WithIdempotency(connect.IdempotencyLevel(idempotencyOf(method))),
		connect.WithInterceptors(connect.UnaryInterceptorFunc(r.swapMessages)),
	}
	last := []connect.HandlerOption{connect.WithInterceptors(connect.UnaryInterceptorFunc(r.callMethod))}
	handler := connect.NewUnaryHandler[emptypb.Empty, emptypb.Empty](r.fullMethod, nil, slices.Concat(first, options, last)...)
	return func(ctx context.Context, request any, next grpc.UnaryHandler) (any, error) {
		c := &connectCall{next: next, request: request, header: http.Header{}}
		return c.sendTo(ctx, handler, r.fullMethod)
	}
}

// A connectCall carries the real messages past the Handler. It is also the Handler's ResponseWriter.
type connectCall struct {
	next              grpc.UnaryHandler
	request, response any
	err               error
	intercepted       bool // the request got past Connect's gates

	header http.Header
	body   bytes.Buffer
}

type connectCallKey struct{}

func (c *connectCall) Header() http.Header         { return c.header }
func (c *connectCall) WriteHeader(int)             {}
func (c *connectCall) Write(b []byte) (int, error) { return c.body.Write(b) }

func (c *connectCall) sendTo(ctx context.Context, handler http.Handler, procedure string) (any, error) {
	empty := http.Request{Method: http.MethodPost, URL: &url.URL{Path: procedure}, Header: http.Header{}, Body: http.NoBody}
	if sent := wiphost.Request(ctx); sent != nil {
		empty.Header, empty.Host, empty.RemoteAddr = sent.Header.Clone(), sent.Host, sent.RemoteAddr
	}
	// These would describe the WIP request's body, and not this one.
	empty.Header.Del("Accept-Encoding")
	empty.Header.Del("Content-Length")
	empty.Header.Set("Content-Type", "application/proto")
	empty.Header.Set("Connect-Protocol-Version", "1")
	handler.ServeHTTP(c, empty.WithContext(context.WithValue(ctx, connectCallKey{}, c)))
	if c.intercepted {
		return c.response, c.err
	}
	var refused struct {
		Code    connect.Code
		Message string
	}
	if err := json.Unmarshal(c.body.Bytes(), &refused); err != nil {
		return nil, fmt.Errorf("reading why Connect turned the request away: %w", err)
	}
	return nil, connect.NewError(refused.Code, errors.New(refused.Message))
}

// bareRequest and bareResponse carry the messages of a method that takes them
// without Connect's wrappers, whose types then do not exist in the program.
type (
	bareRequest struct {
		connect.AnyRequest
		message any
	}
	bareResponse struct {
		connect.AnyResponse
		message any
	}
)

func (r bareRequest) Any() any  { return r.message }
func (r bareResponse) Any() any { return r.message }

func (r *rpc) swapMessages(next connect.UnaryFunc) connect.UnaryFunc {
	var wrapper mem.Type
	if r.wrapper != nil {
		wrapper = mem.TypeOf(r.wrapper)
	}
	return func(ctx context.Context, empty connect.AnyRequest) (connect.AnyResponse, error) {
		c, ok := ctx.Value(connectCallKey{}).(*connectCall)
		if !ok {
			return nil, errLostContext
		}
		var request connect.AnyRequest = bareRequest{empty, c.request}
		if r.wrapper != nil {
			// Every Request[T] has one layout, a pointer to T and then fields that
			// cannot be set from here. So a copy of the empty one serves as the method's own.
			typed := *empty.(*connect.Request[emptypb.Empty])
			typed.Msg = nil
			wrapper.Value(mem.Target(&typed)).Field(0).Set(reflect.ValueOf(c.request))
			request = wrapper.Pointer(mem.Target(&typed)).(connect.AnyRequest)
		}
		response, err := next(ctx, request)
		c.intercepted, c.err = true, err
		if err == nil {
			c.response = response.Any()
		}
		return connect.NewResponse(&emptypb.Empty{}), nil
	}
}

var errLostContext = errors.New("an interceptor passed on a context that does not derive from its own")

func (r *rpc) callMethod(connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
		c, ok := ctx.Value(connectCallKey{}).(*connectCall)
		if !ok {
			return nil, errLostContext
		}
		argument := request.Any()
		if r.wrapper != nil {
			argument = request
		}
		response, err := c.next(ctx, argument)
		switch {
		case err != nil:
			return nil, err
		case r.wrapper != nil:
			return response.(connect.AnyResponse), nil
		}
		return bareResponse{connect.NewResponse(&emptypb.Empty{}), response}, nil
	}
}
