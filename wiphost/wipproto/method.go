package wipproto

import (
	"context"
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/wip"
)

// servicesByType spares each method of a type the search through all services.
var servicesByType sync.Map // reflect.Type to []match

func servicesOf(t reflect.Type) []match {
	known, ok := servicesByType.Load(t)
	if !ok {
		known, _ = servicesByType.LoadOrStore(t, matchServices(t))
	}
	return known.([]match)
}

func (s support) Method(owner reflect.Type, name string, signature reflect.Type) *codec.ForeignMethod {
	services := servicesOf(owner)
	found, err := findRPC(services, name)
	whole := slices.IndexFunc(services, func(m match) bool { return m.isWhole() })
	switch {
	case err != nil:
		return &codec.ForeignMethod{Err: err}
	case found != nil && !isStreaming(signature):
		return s.rpcMethod(found.rpcs[name], signature)
	case len(s.fills) > 0 && found != nil, whole >= 0 && !token.IsExported(name): // such as mustEmbedUnimplemented…
		return &codec.ForeignMethod{Skip: true}
	case isStreaming(signature):
		return &codec.ForeignMethod{Err: fmt.Errorf(
			"a streaming method cannot be published, since a call has one result; leave it out with registry.Omit(%q), and offer an RPC that returns a page", name)}
	case whole >= 0:
		// A server's Shutdown must not become an operation that no interceptor guards.
		service := services[whole].service
		return &codec.ForeignMethod{Err: fmt.Errorf(
			"it is no RPC of %s, so no interceptor would guard it; register the generated interface, such as (*%sServer)(nil), or leave it out with registry.Omit(%q)",
			service.FullName(), service.Name(), name)}
	}
	return plainMethod(signature)
}

// plainMethod serves a method that is no RPC and takes one message. As with any
// struct, the fields are its parameters.
func plainMethod(signature reflect.Type) *codec.ForeignMethod {
	in := slices.Collect(signature.Ins())
	if len(in) > 0 && in[0] == contextType {
		in = in[1:]
	}
	if len(in) != 1 || !isMessagePointer(in[0]) {
		return nil
	}
	request := emptyMessage(in[0].Elem())
	if isWellKnown(request.Descriptor()) {
		return nil // one value, as a time.Time is
	}
	return &codec.ForeignMethod{
		Request: in[0].Elem(), Results: slices.Collect(signature.Outs()),
		Parameters: func(b *codec.Builder) codec.ForeignType { return parametersType(request, b, nil) },
	}
}

// An rpc is a unary RPC as an operation.
type rpc struct {
	unary
	method       protoreflect.MethodDescriptor
	fullMethod   string
	interceptors []grpc.UnaryServerInterceptor
	layers       []layer // inside the interceptors, the innermost first
	fills        []filledField
	hasResult    bool // the response is no google.protobuf.Empty
}

// A layer runs next, and so the method, as a server of Connect would.
type layer func(ctx context.Context, request any, next grpc.UnaryHandler) (any, error)

// fullMethodOf returns a name such as /bank.v1.Bank/Transfer.
func fullMethodOf(method protoreflect.MethodDescriptor) string {
	return "/" + string(method.Parent().FullName()) + "/" + string(method.Name())
}

func idempotencyOf(method protoreflect.MethodDescriptor) descriptorpb.MethodOptions_IdempotencyLevel {
	options, _ := method.Options().(*descriptorpb.MethodOptions)
	return options.GetIdempotencyLevel()
}

func (s support) rpcMethod(method protoreflect.MethodDescriptor, signature reflect.Type) *codec.ForeignMethod {
	r := &rpc{
		method: method, fullMethod: fullMethodOf(method), interceptors: s.interceptors,
		fills: filledFields(s.fills, method.Input()), hasResult: !isEmpty(method.Output()),
	}
	if len(s.fills) > 0 && len(r.fills) == 0 {
		return &codec.ForeignMethod{Skip: true}
	}
	r.unary, _ = unaryOf(signature)
	if r.wrapper != nil || len(s.connectOptions) > 0 {
		r.layers = append(r.layers, r.connectLayer(method, s.connectOptions))
	}
	if len(s.connectV2) > 0 {
		r.layers = append(r.layers, connectV2Layer(method, s.connectV2))
	}
	results := []reflect.Type{errorType}
	if r.hasResult {
		results = []reflect.Type{reflect.PointerTo(r.response), errorType}
	}
	var filled []protoreflect.FieldDescriptor
	for _, f := range r.fills {
		filled = append(filled, f.field)
	}
	return &codec.ForeignMethod{
		Request: r.request, Results: results, Call: r.call,
		ReadOnly:   idempotencyOf(method) == descriptorpb.MethodOptions_NO_SIDE_EFFECTS,
		Parameters: func(b *codec.Builder) codec.ForeignType { return parametersType(emptyMessage(r.request), b, filled) },
	}
}

// call runs the RPC, and returns what a method with its Results would.
func (r *rpc) call(ctx context.Context, fn reflect.Value, receiver, request any) []reflect.Value {
	c := &methodCall{fn: fn, receiver: receiver}
	response, err := r.run(ctx, c, request.(proto.Message))
	c.err = err
	c.results[1] = reflect.ValueOf(&c.err).Elem()
	if !r.hasResult {
		return c.results[1:]
	}
	c.results[0] = response
	return c.results[:]
}

// A methodCall is a call of a Go method, with room for its results.
type methodCall struct {
	call
	fn       reflect.Value
	receiver any
	boxedCtx context.Context // here, so that a call with no interceptors allocates nothing more
	err      error
	results  [2]reflect.Value
}

func (r *rpc) run(ctx context.Context, c *methodCall, request proto.Message) (reflect.Value, error) {
	for _, f := range r.fills {
		if err := f.set(request, c.receiver); err != nil {
			return reflect.Value{}, wip.NoEffect(err)
		}
	}
	c.start(ctx, c.receiver, r.fullMethod)
	c.ctx.method = r.method
	answer, err := r.throughInterceptors(c, request)
	if err != nil {
		return reflect.Value{}, c.classify(err, wip.CodeInvalidArguments)
	}
	switch response := reflect.ValueOf(answer); {
	case !response.IsValid() || response.Type() != reflect.PointerTo(r.response):
		return reflect.Value{}, fmt.Errorf("an interceptor of %s answered with a %T, and not a *%s", r.fullMethod, answer, r.response)
	case response.IsNil(): // gRPC sends a nil message as an empty one
		return reflect.New(r.response), nil
	default:
		return response, nil
	}
}

func (r *rpc) throughInterceptors(c *methodCall, request any) (any, error) {
	if len(r.layers) == 0 && len(r.interceptors) == 0 {
		c.boxedCtx = &c.ctx
		return c.invokeWith(&c.boxedCtx, request)
	}
	handler := c.invoke
	for _, layer := range r.layers {
		next := handler
		handler = func(ctx context.Context, request any) (any, error) { return layer(ctx, request, next) }
	}
	return c.intercept(r.interceptors, request, handler)
}

// invoke calls the Go method itself.
func (c *methodCall) invoke(ctx context.Context, request any) (any, error) {
	return c.invokeWith(&ctx, request)
}

// invokeWith takes a pointer, since a Value of the interface type spares Call the
// search for the context's methods.
func (c *methodCall) invokeWith(ctx *context.Context, request any) (any, error) {
	return c.count(func() (any, error) {
		out := c.fn.Call([]reflect.Value{reflect.ValueOf(c.receiver), reflect.ValueOf(ctx).Elem(), reflect.ValueOf(request)})
		err, _ := out[1].Interface().(error)
		return out[0].Interface(), err
	})
}
