// Package recordpb has the workloads' messages and service for Connect.
package recordpb

//go:generate buf generate
