// Package testpb has the messages and services that wipproto is tested on.
package testpb

//go:generate buf generate
