# Only the server, and without the OpenTelemetry calls that no other contestant makes.
generator:
  features:
    disable_all: true
    enable: [paths/server]
