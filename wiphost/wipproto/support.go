package wipproto

import (
	"reflect"
	"slices"

	"connectrpc.com/connect"
	connectv2 "connectrpc.com/connect/v2"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/runtime/protoimpl"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/wiphost"
)

// Support lets a Host publish protobuf messages, and gRPC and Connect servers.
//
// Pass the interceptors that the service gives to [grpc.ChainUnaryInterceptor],
// or its authorization and validation do not run for WIP's callers. They run in
// order, the first outermost, around every RPC that the Host publishes.
func Support(interceptors ...grpc.UnaryServerInterceptor) wiphost.Option {
	return declare(func(s *support) { s.interceptors = slices.Concat(s.interceptors, interceptors) })
}

// SupportConnect is [Support] for a service whose interceptors are Connect's.
// Pass the options that it gives to its generated handler, such as
// [connect.WithInterceptors].
//
// A Host that is given interceptors of several kinds runs them all for every RPC.
func SupportConnect(options ...connect.HandlerOption) wiphost.Option {
	return declare(func(s *support) { s.connectOptions = slices.Concat(s.connectOptions, options) })
}

// SupportConnectV2 is [Support] for a service on version 2 of Connect. Pass the
// interceptors that it gives to [connectv2.NewServer].
func SupportConnectV2(interceptors ...connectv2.ServerInterceptor) wiphost.Option {
	return declare(func(s *support) { s.connectV2 = slices.Concat(s.connectV2, interceptors) })
}

func declare(edit func(*support)) wiphost.Option {
	return wiphost.Declare(func(settings *codec.Settings) {
		// A second option adds to the first, so that no interceptor is lost.
		s, _ := settings.Catalog.Foreign().(support)
		edit(&s)
		if slices.ContainsFunc(s.interceptors, func(i grpc.UnaryServerInterceptor) bool { return i == nil }) {
			settings.Mistake("wipproto.Support: an interceptor is nil; leave it out")
		}
		settings.Catalog.SetForeign(s)
	})
}

// support is protobuf as a type system of the codecs.
type support struct {
	interceptors   []grpc.UnaryServerInterceptor
	connectOptions []connect.HandlerOption
	connectV2      []connectv2.ServerInterceptor
	fills          []fill // of one Interface
}

func (support) Owns(t reflect.Type) bool { return isMessage(t) || isEnum(t) }

func (support) Type(t reflect.Type, b *codec.Builder) codec.ForeignType {
	if isEnum(t) {
		return enumType(t, b)
	}
	switch message := emptyMessage(t); {
	case isWellKnown(message.Descriptor()):
		return wellKnownType(message, b)
	case containsItself(message.Descriptor()):
		return jsonType(message, b)
	default:
		return recordType(message, b)
	}
}

// isMessage reports whether t is a generated message. Having the methods of one
// is not enough, since a struct that embeds a message has them too.
func isMessage(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[protoimpl.MessageState]()
}

func isEnum(t reflect.Type) bool {
	return t.Kind() == reflect.Int32 && t.Implements(reflect.TypeFor[protoreflect.Enum]())
}

// emptyMessage returns a new message of the Go struct t.
func emptyMessage(t reflect.Type) protoreflect.Message { return reflected(reflect.New(t).Interface()) }

func reflected(message any) protoreflect.Message { return message.(proto.Message).ProtoReflect() }

// structOf returns the Go struct of a message.
func structOf(m protoreflect.Message) reflect.Type { return reflect.TypeOf(m.Interface()).Elem() }
