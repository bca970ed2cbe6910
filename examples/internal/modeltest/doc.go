// Package modeltest has only tests. They change a Worldspace at random, and hold
// every answer of its Host to a model of the specification: in the same process,
// over HTTP and through a proxy, to raw requests and to the caching client.
//
// Read model_test.go for the model and referee_test.go for what is held. The seed
// is fixed; for a longer run on others:
//
//	go test ./examples/internal/modeltest -rapid.seed=0 -rapid.checks=1000 -v
package modeltest
