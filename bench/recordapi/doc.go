// Package recordapi is the server that ogen generates for the workloads.
package recordapi

//go:generate go run github.com/ogen-go/ogen/cmd/ogen@v1.25.0 --config ogen.yaml --target . --package recordapi --clean openapi.yaml
