package wipproto

import (
	"context"
	"net/http"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wipgo/wipgo/wiphost"
)

// A connectInfo is the CallInfo of a method that is called without Connect's Handler.
type connectInfo struct {
	connect.CallInfo // nil, and only here for the interface's unexported method

	spec                       connect.Spec
	peer                       connect.Peer
	request, response, trailer http.Header
}

func newConnectInfo(ctx context.Context, method protoreflect.MethodDescriptor) *connectInfo {
	info := &connectInfo{
		spec: connect.Spec{
			StreamType: connect.StreamTypeUnary, Schema: method, Procedure: fullMethodOf(method),
			IdempotencyLevel: connect.IdempotencyLevel(idempotencyOf(method)),
		},
		peer:    connect.Peer{Protocol: connect.ProtocolConnect},
		request: http.Header{}, response: http.Header{}, trailer: http.Header{},
	}
	if sent := wiphost.Request(ctx); sent != nil {
		info.peer.Addr, info.request = sent.RemoteAddr, sent.Header.Clone()
		info.request.Set("Host", sent.Host) // as the Handler does
	}
	return info
}

func (i *connectInfo) Spec() connect.Spec           { return i.spec }
func (i *connectInfo) Peer() connect.Peer           { return i.peer }
func (i *connectInfo) RequestHeader() http.Header   { return i.request }
func (i *connectInfo) ResponseHeader() http.Header  { return i.response }
func (i *connectInfo) ResponseTrailer() http.Header { return i.trailer }
func (*connectInfo) HTTPMethod() string             { return http.MethodPost }
