#!/bin/sh
# Needs buf, protoc-gen-go and protoc-gen-go-grpc on PATH, and in PROTOVALIDATE a
# checkout of github.com/bufbuild/protovalidate, whose rules bank.proto imports.
set -eu
sources=$(mktemp -d)
trap 'rm -rf "$sources"' EXIT
cp -r bank.proto "$PROTOVALIDATE/proto/protovalidate/buf" "$sources"
buf generate "$sources" --path "$sources/bank.proto"
