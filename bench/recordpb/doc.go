// Package recordpb has the workloads' messages for Connect.
package recordpb

//go:generate protoc --go_out=. --go_opt=paths=source_relative record.proto
