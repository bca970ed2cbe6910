package wipproto

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"connectrpc.com/connect"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/wipgo/wipgo/internal/codec"
)

var (
	contextType    = reflect.TypeFor[context.Context]()
	errorType      = reflect.TypeFor[error]()
	connectPackage = reflect.TypeFor[connect.Spec]().PkgPath()
)

// A unary is the signature of a method that may be a unary RPC.
type unary struct {
	request, response reflect.Type // the messages' structs
	// wrapper is connect.Request[request], or nil if the method takes the bare message.
	wrapper reflect.Type
}

func unaryOf(signature reflect.Type) (u unary, ok bool) {
	if signature.NumIn() != 2 || signature.In(0) != contextType || signature.NumOut() != 2 || signature.Out(1) != errorType {
		return unary{}, false
	}
	in, out := signature.In(1), signature.Out(0)
	if isConnect(in, "Request") && isConnect(out, "Response") {
		u.wrapper = in.Elem()
		in, out = in.Elem().Field(0).Type, out.Elem().Field(0).Type
	}
	if !isMessagePointer(in) || !isMessagePointer(out) {
		return unary{}, false
	}
	u.request, u.response = in.Elem(), out.Elem()
	return u, true
}

func isMessagePointer(t reflect.Type) bool { return t.Kind() == reflect.Pointer && isMessage(t.Elem()) }

// isConnect reports whether t points to a generic type of Connect whose own name ends so.
func isConnect(t reflect.Type, suffix string) bool {
	if t.Kind() != reflect.Pointer || t.Elem().PkgPath() != connectPackage {
		return false
	}
	name, _, _ := strings.Cut(t.Elem().Name(), "[")
	return strings.HasSuffix(name, suffix)
}

func isStreaming(signature reflect.Type) bool {
	return slices.ContainsFunc(slices.Collect(signature.Ins()), func(in reflect.Type) bool {
		return in.Implements(reflect.TypeFor[grpc.ServerStream]()) || isConnect(in, "Stream") || isConnectV2Stream(in)
	})
}

// signatures returns the signatures of t's methods, without their receiver, by name.
func signatures(t reflect.Type) map[string]reflect.Type {
	all := map[string]reflect.Type{}
	for method := range t.Methods() {
		all[method.Name] = method.Type
		if t.Kind() != reflect.Interface {
			all[method.Name] = reflect.Zero(t).Method(method.Index).Type()
		}
	}
	return all
}

// implements reports whether a Go method has the name and the messages of an RPC.
func implements(name string, signature reflect.Type, rpc protoreflect.MethodDescriptor) bool {
	// The generators turn get_user into GetUser.
	if !strings.EqualFold(strings.ReplaceAll(name, "_", ""), strings.ReplaceAll(string(rpc.Name()), "_", "")) {
		return false
	}
	if rpc.IsStreamingClient() || rpc.IsStreamingServer() {
		return isStreaming(signature)
	}
	u, ok := unaryOf(signature)
	return ok && emptyMessage(u.request).Descriptor() == rpc.Input() && emptyMessage(u.response).Descriptor() == rpc.Output()
}

// A match is a service of which a Go type has some RPCs. Even one counts, so
// that a Go interface with a few of a server's methods still runs its interceptors.
type match struct {
	service protoreflect.ServiceDescriptor
	rpcs    map[string]protoreflect.MethodDescriptor // by the name in Go
	// isGenerated says that the Go type is, or embeds, what gRPC or Connect generated for the service.
	isGenerated bool
}

func (m *match) isWhole() bool { return len(m.rpcs) == m.service.Methods().Len() }

// rank orders the services that could claim one method, such as a Ping of two empty messages.
func (m *match) rank() int {
	if m.isGenerated {
		return 2*len(m.rpcs) + 1
	}
	return 2 * len(m.rpcs)
}

// matchServices finds t's RPCs among all the services that are linked into the program.
func matchServices(t reflect.Type) []match {
	methods := signatures(t)
	var matches []match
	for file := range protoregistry.GlobalFiles.RangeFiles {
		for service := range each(file.Services()) {
			m := match{service: service, rpcs: map[string]protoreflect.MethodDescriptor{}}
			for rpc := range each(service.Methods()) {
				for name, signature := range methods {
					if implements(name, signature, rpc) {
						m.rpcs[name] = rpc
					}
				}
			}
			if len(m.rpcs) > 0 {
				m.isGenerated = usesGenerated(t, string(service.Name())+"Server") || usesGenerated(t, string(service.Name())+"Handler")
				matches = append(matches, m)
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return b.rank() - a.rank() })
	return matches
}

// usesGenerated reports whether t is the generated interface of that name, or
// embeds the struct that stands in for its unimplemented methods.
func usesGenerated(t reflect.Type, name string) bool {
	t = codec.Pointee(t)
	if t.Kind() != reflect.Struct {
		return t.Kind() == reflect.Interface && t.Name() == name
	}
	_, embeds := t.FieldByName("Unimplemented" + name)
	return embeds
}

// findRPC returns the best of the matches that has the Go method, or nil.
func findRPC(matches []match, name string) (*match, error) {
	var best *match
	for i := range matches {
		switch m := &matches[i]; {
		case m.rpcs[name] == nil:
		case best == nil:
			best = m
		case best.rank() == m.rank():
			return nil, fmt.Errorf("it could be the RPC %s or %s, which interceptors tell apart; register the service's generated interface",
				best.rpcs[name].FullName(), m.rpcs[name].FullName())
		}
	}
	return best, nil
}
