package wipproto

import (
	"context"
	"encoding/base64"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"connectrpc.com/connect"
	connectv2 "connectrpc.com/connect/v2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wipgo/wipgo/wiphost"
)

// A serverContext adds what a gRPC server's context has, which is the metadata, the
// peer and the stream, and the CallInfo of both versions of Connect. A method that
// takes a bare message looks the same in all three. Most calls ask for none of
// these, so they are made on demand.
//
// A call in process has no HTTP request, and keeps the metadata and the peer of its own context.
type serverContext struct {
	context.Context
	fullMethod string
	method     protoreflect.MethodDescriptor // nil in a Conn, which is gRPC's alone

	withRequest   lazy[context.Context]
	connectInfo   lazy[connect.CallInfo]
	connectV2Info lazy[*connectv2.CallInfo]
}

// A lazy is a value that is made when it is first asked for. Unlike sync.OnceValue, it allocates nothing before.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(build func() T) T {
	l.once.Do(func() { l.value = build() })
	return l.value
}

// The libraries do not export their keys, and show them to a context that they ask.
var (
	metadataKey = keyOf(func(ctx context.Context) { metadata.FromIncomingContext(ctx) })
	peerKey     = keyOf(func(ctx context.Context) { peer.FromContext(ctx) })
	streamKey   = keyOf(func(ctx context.Context) { grpc.ServerTransportStreamFromContext(ctx) })

	connectInfoKey   = keyOf(func(ctx context.Context) { connect.CallInfoForHandlerContext(ctx) })
	connectV2InfoKey = keyOf(func(ctx context.Context) { connectv2.CallInfoForServerContext(ctx) })
)

type keyRecorder struct {
	context.Context
	key any
}

func (r *keyRecorder) Value(key any) any {
	r.key = key
	return nil
}

func keyOf(lookUp func(context.Context)) any {
	r := &keyRecorder{Context: context.Background()}
	lookUp(r)
	return r.key
}

func (c *serverContext) Value(key any) any {
	switch {
	case key == streamKey:
		return stream(c.fullMethod)
	case key == metadataKey || key == peerKey:
		return c.withRequest.get(c.addRequest).Value(key)
	case key == connectInfoKey && c.method != nil:
		return c.connectInfo.get(func() connect.CallInfo { return newConnectInfo(c.Context, c.method) })
	case key == connectV2InfoKey && c.method != nil:
		return c.connectV2Info.get(func() *connectv2.CallInfo { return newConnectV2Info(c.Context, connectV2Spec(c.method)) })
	}
	return c.Context.Value(key)
}

func (c *serverContext) addRequest() context.Context {
	r := wiphost.Request(c.Context)
	if r == nil {
		return c.Context
	}
	return peer.NewContext(metadata.NewIncomingContext(c.Context, metadataOf(r)), peerOf(r))
}

// A stream lets grpc.Method and grpc.SetHeader work. WIP's answers have no place
// for metadata, so what is set is dropped.
type stream string

func (s stream) Method() string             { return string(s) }
func (stream) SetHeader(metadata.MD) error  { return nil }
func (stream) SendHeader(metadata.MD) error { return nil }
func (stream) SetTrailer(metadata.MD) error { return nil }

func metadataOf(r *http.Request) metadata.MD {
	md := make(metadata.MD, len(r.Header)+1)
	md[":authority"] = []string{r.Host}
	for name, values := range r.Header {
		name = strings.ToLower(name)
		if !strings.HasSuffix(name, "-bin") {
			md[name] = slices.Clip(values)
			continue
		}
		for _, text := range values {
			// gRPC sends binary values in base64, padded or not. One that is neither is left out.
			if data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=")); err == nil {
				md[name] = append(md[name], string(data))
			}
		}
	}
	return md
}

func peerOf(r *http.Request) *peer.Peer {
	p := &peer.Peer{Addr: remoteAddr(r.RemoteAddr)}
	if addr, err := netip.ParseAddrPort(r.RemoteAddr); err == nil {
		p.Addr = net.TCPAddrFromAddrPort(addr)
	}
	p.LocalAddr, _ = r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	if r.TLS != nil {
		p.AuthInfo = credentials.TLSInfo{State: *r.TLS, CommonAuthInfo: credentials.CommonAuthInfo{SecurityLevel: credentials.PrivacyAndIntegrity}}
	}
	return p
}

// A remoteAddr is an address that is no IP and port, as from a Unix socket.
type remoteAddr string

func (remoteAddr) Network() string  { return "http" }
func (a remoteAddr) String() string { return string(a) }
