package main

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

type humaBody[T any] struct{ Body T }

func withHuma[In, Out any](w workload[In, Out]) contestant {
	mux := http.NewServeMux()
	config := huma.DefaultConfig("bench", "1")
	config.CreateHooks = nil // no $schema links, which the others do not write either
	operation := huma.Operation{Method: http.MethodPost, Path: "/records", MaxBodyBytes: 4 << 20}
	huma.Register(humago.New(mux, config), operation, func(_ context.Context, in *humaBody[In]) (*humaBody[Out], error) {
		return &humaBody[Out]{w.serve(in.Body)}, nil
	})
	return withJSON("Huma", w, mux, "/records")
}
