package service

import (
	"context"
	"crypto/subtle"

	"buf.build/go/protovalidate"
	validation "github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/protovalidate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// Interceptors returns what must run around the Server: a check of the bearer
// token, unless token is empty, and of the rules in bank.proto.
func Interceptors(token string) []grpc.UnaryServerInterceptor {
	validate := validation.UnaryServerInterceptor(protovalidate.GlobalValidator)
	if token == "" {
		return []grpc.UnaryServerInterceptor{validate}
	}
	return []grpc.UnaryServerInterceptor{authenticate(token), validate}
}

func authenticate(token string) grpc.UnaryServerInterceptor {
	return func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		sent := metadata.ValueFromIncomingContext(ctx, "authorization")
		if len(sent) != 1 || subtle.ConstantTimeCompare([]byte(sent[0]), []byte("Bearer "+token)) != 1 {
			return nil, status.Error(codes.Unauthenticated, "send the bank's token as a bearer token")
		}
		return handler(ctx, request)
	}
}
