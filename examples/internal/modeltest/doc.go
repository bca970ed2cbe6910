// Package modeltest has only tests, which hold a Host to the specification: in the
// same process, over HTTP and through a proxy.
//
// A game changes a Worldspace at random, and holds every answer to a model, for raw
// requests and for the caching client. Read model_test.go for the model and
// referee_test.go for what is held. The seed is fixed; for a longer run on others:
//
//	go test ./examples/internal/modeltest -run Model -rapid.seed=0 -rapid.checks=1000 -v
//
// A contest sends requests from many goroutines at once, and then holds that their
// answers fit one order of the calls. Read history_test.go for that.
package modeltest
