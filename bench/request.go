package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/wipgo/wipgo/reflectdesc"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

const callRoute = endpoint + "/v1/call_operation"

var noArguments = []byte("{}")

// callBody returns a call as the reference client writes it: with sorted members,
// and every validator and scope_ref that the Host gives. It also returns the
// Object's validator, which is "" if there is none.
func callBody(host *wiphost.Host, path wip.Path, operation string, arguments []byte) (body []byte, validator string) {
	ctx := context.Background()
	local := must(host.As(nil))
	object := must(local.Observe(ctx, path, 0)).Object
	iface := must(local.FetchInterface(ctx, object.Interfaces[0]))

	type members = map[string]any // encoding/json sorts a map's keys
	withOptional := func(m members, name string, optional wip.Optional) members {
		if optional.Value != "" {
			m[name] = optional.Value
		}
		return m
	}
	through := members{"reference": members{"name": iface.Reference.Name, "scope": iface.Reference.Scope}}
	through = withOptional(through, "scope_ref", iface.ScopeRef)
	through = withOptional(through, "validator", iface.Validator)

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	mustSucceed(encoder.Encode(members{
		"arguments": decodeKeepingDigits[any](arguments),
		"interface": through,
		"operation": operation,
		"target":    withOptional(members{"path": path}, "validator", object.Validator),
	}))
	return bytes.TrimSpace(out.Bytes()), object.Validator.Value
}

func decodeKeepingDigits[T any](text []byte) (value T) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	mustSucceed(decoder.Decode(&value))
	return value
}

// calling makes the task of a call to host, in process. Like a client, it sends
// each call with the validator that the one before returned.
func calling[Out any](host *wiphost.Host, path wip.Path, operation string, arguments []byte, want Out) task {
	body, validator := callBody(host, path, operation, arguments)
	p := newPoster(echoWith(host), callRoute, body)
	t := posting(p, want, decodeCallResult)

	// The validator is the last member of the request and of the answer, and keeps
	// its length, so it is copied with no parsing that would be timed. If that ever
	// stops being so, the next call fails.
	sentValidator := body[bytes.LastIndex(body, []byte(validator)):][:len(validator)]
	t.run = func() error {
		if err := p.post(); err != nil {
			return err
		}
		answer := bytes.TrimSuffix(p.answer.Bytes(), []byte(`"}`))
		copy(sentValidator, answer[max(0, len(answer)-len(validator)):])
		return nil
	}
	return t
}

func decodeCallResult(answer []byte, into any) error {
	var envelope struct{ Result json.RawMessage }
	if err := json.Unmarshal(answer, &envelope); err != nil {
		return err
	}
	return reflectdesc.Unmarshal(envelope.Result, into)
}

// observing makes the task of listing path, whose answer must have so many Objects, its own included.
func observing(host *wiphost.Host, path wip.Path, objects int) task {
	return asking(host, "observe", fmt.Sprintf(`{"depth":1,"path":%q}`, path), `"object":`, objects)
}

// asking makes the task of a request whose answer must have a text so many times.
func asking(host *wiphost.Host, route, body, text string, times int) task {
	p := newPoster(echoWith(host), endpoint+"/v1/"+route, []byte(body))
	return task{run: p.post, check: func() error {
		found := bytes.Count(p.answer.Bytes(), []byte(text))
		if found != times {
			return fmt.Errorf("the answer has %s %d times, and not %d: %.300s", text, found, times, &p.answer)
		}
		return nil
	}}
}
