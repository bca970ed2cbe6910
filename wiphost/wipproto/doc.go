// Package wipproto publishes protobuf messages, and the gRPC and Connect servers
// that are generated for them, as they are.
//
//	host := wiphost.New(wipproto.Support(interceptors...))
//	greeter := host.Register("/", "greeter", (*pb.GreeterServer)(nil))
//	host.Mount("/", server, greeter, tree.NoGuard())
//
// Each unary RPC is an operation, whose parameters are the request's fields. A
// call runs the service's own interceptors, with the HTTP headers as metadata.
//
// It is a module of its own, so that only its users require protobuf, gRPC and Connect.
package wipproto
