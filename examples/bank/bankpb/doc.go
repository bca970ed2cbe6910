// Package bankpb is the bank's gRPC API, generated from bank.proto.
package bankpb

//go:generate sh generate.sh
//go:generate go run github.com/wipgo/wipgo/cmd/wip gen
