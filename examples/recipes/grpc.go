package recipes

import (
	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wipproto"
)

// GRPC publishes gRPC's own health service, behind the interceptors of its grpc.Server.
func GRPC(server healthpb.HealthServer, interceptors ...grpc.UnaryServerInterceptor) *wiphost.Host {
	host := wiphost.New(wipproto.Support(interceptors...))
	health := host.Register("/health", "health", (*healthpb.HealthServer)(nil),
		registry.Omit("Watch"), registry.ReadOnly("Check", "List"))
	host.Mount("/health", server, health, tree.NoGuard())
	return host
}
