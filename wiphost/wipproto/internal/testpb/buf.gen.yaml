version: v2
plugins:
  - { local: protoc-gen-go, out: ., opt: paths=source_relative }
  - { local: protoc-gen-go-grpc, out: ., opt: paths=source_relative }
  - { local: [go, run, connectrpc.com/connect/cmd/protoc-gen-connect-go], out: ., opt: paths=source_relative }
  - { local: [go, run, connectrpc.com/connect/cmd/protoc-gen-connect-go], out: ., opt: [paths=source_relative, simple, package_suffix=simple] }
  - { local: [go, run, connectrpc.com/connect/v2/cmd/protoc-gen-connect-go], out: ., opt: [paths=source_relative, package_suffix=v2] }
