package main

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/reflectdesc"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

const callRoute = "/wip/v1/call_operation"

type service[In, Out any] struct {
	do    func(In) Out
	calls int // plain data, which the validator covers
}

func (s *service[In, Out]) Read(_ context.Context, in In) (Out, error) { return s.do(in), nil }

func (s *service[In, Out]) Write(_ context.Context, in In) (Out, error) {
	s.calls++
	return s.do(in), nil
}

// hostOf mounts value at /records with every default on.
func hostOf(value any, options ...registry.Option) *wiphost.Host {
	host := wiphost.New()
	host.Mount("/records", value, host.Register("/records", "records", value, append(options, registry.ReadOnly("Read"))...))
	host.Use(middleware.Validate())
	return host
}

func echoOf(host *wiphost.Host) *echo.Echo {
	e := echo.New()
	return must(e, host.Attach(e.Group("/wip")))
}

// callBody returns a call as the reference client writes it: with sorted
// members, both validators and scope_ref. It also returns the Object's validator.
func callBody(host *wiphost.Host, path wip.Path, operation string, arguments []byte) (body []byte, validator string) {
	ctx, local := context.Background(), must(host.As(nil))
	object := must(local.Observe(ctx, path, 0)).Object
	iface := must(local.FetchInterface(ctx, object.Interfaces[0]))
	type members = map[string]any
	var sorted any
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.UseNumber()
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	must(0, decoder.Decode(&sorted))
	must(0, encoder.Encode(members{
		"arguments": sorted,
		"interface": members{
			"reference": members{"name": iface.Reference.Name, "scope": iface.Reference.Scope},
			"scope_ref": iface.ScopeRef.Value, "validator": iface.Validator.Value,
		},
		"operation": operation,
		"target":    members{"path": path, "validator": object.Validator.Value},
	}))
	return bytes.TrimSpace(out.Bytes()), object.Validator.Value
}

// calling enters a call to host. Like a client, it sends each call with the
// validator that the one before returned.
func calling[Out any](name string, host *wiphost.Host, path wip.Path, operation string, arguments []byte, want Out) contestant {
	body, validator := callBody(host, path, operation, arguments)
	p := newPoster(echoOf(host), callRoute, body)
	c := entering(name, p, want, func(answer []byte, into *Out) error {
		var envelope struct{ Result json.RawMessage }
		if err := json.Unmarshal(answer, &envelope); err != nil {
			return err
		}
		return reflectdesc.Unmarshal(envelope.Result, into)
	})
	slot := body[bytes.LastIndex(body, []byte(validator)):][:len(validator)]
	c.run = func() {
		p.post()
		answer := p.answer.Bytes()
		copy(slot, answer[len(answer)-len(slot)-len(`"}`):])
	}
	return c
}

func (j job[In, Out]) operation() string {
	if j.readOnly {
		return "read"
	}
	return "write"
}

func withWipgo[In, Out any](j job[In, Out], input In) contestant {
	return calling("wipgo", hostOf(&service[In, Out]{do: j.do}), "/records", j.operation(), must(reflectdesc.Marshal(input)), j.do(input))
}
