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

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"

	"github.com/wipgo/wipgo/wiphost"
)

// A serverContext adds what a gRPC server's context has: the metadata, the peer
// and the stream. Most calls never ask for the first two, so they are made on demand.
//
// A call in process has no HTTP request, and keeps those of its own context.
type serverContext struct {
	context.Context
	fullMethod string

	once        sync.Once
	withRequest context.Context
}

// gRPC does not export its keys, and shows them to a context that it asks.
var (
	metadataKey = keyOf(func(ctx context.Context) { metadata.FromIncomingContext(ctx) })
	peerKey     = keyOf(func(ctx context.Context) { peer.FromContext(ctx) })
	streamKey   = keyOf(func(ctx context.Context) { grpc.ServerTransportStreamFromContext(ctx) })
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
	switch key {
	case streamKey:
		return stream(c.fullMethod)
	case metadataKey, peerKey:
		c.once.Do(func() {
			c.withRequest = c.Context
			if r := wiphost.Request(c.Context); r != nil {
				c.withRequest = peer.NewContext(metadata.NewIncomingContext(c.Context, metadataOf(r)), peerOf(r))
			}
		})
		return c.withRequest.Value(key)
	}
	return c.Context.Value(key)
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
