package mcp

import (
	"bytes"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// attempts is how often a call is made on an Object that the model has not
// inspected. It rests on nothing that the model saw, so if the Host refuses it as
// out of date, and thus has not run it, it is made on the Object as it is then.
const attempts = 3

func (t *turn) invoke(in input) reply {
	release, err := t.memory.take(t.ctx, in.Path)
	if err != nil {
		return t.explain(in.Path, err)
	}
	defer release()
	for attempt := 1; ; attempt++ {
		r, err := t.attempt(in)
		switch {
		case err == nil:
			return r
		case wip.CodeOf(err) == wip.CodeNotFound:
			t.memory.outdate(in.Path)
		case !outOfDate(err):
		case t.memory.outdate(in.Path):
			return mustInspect(in.Path, changed)
		case attempt < attempts:
			continue
		}
		return t.explain(in.Path, err)
	}
}

func mustInspect(path wip.Path, why standing) reply {
	if why == forgotten {
		return failure("This session has inspected more than can be remembered. Nothing ran. Inspect %s, then invoke again.", jsonio.Show(path))
	}
	return failure("%s has changed since you inspected it. Nothing ran. Inspect it again, and check that the call is still right.", jsonio.Show(path))
}

// attempt returns an error only for an Object that is missing or out of date, or
// that could not be looked at.
func (t *turn) attempt(in input) (reply, error) {
	object, err := t.client.Observe(t.ctx, in.Path, 0)
	if err != nil {
		return reply{}, err
	}
	before := object.Seen()
	if s := t.memory.compare(in.Path, &before, nil); s == changed || s == forgotten {
		return mustInspect(in.Path, s), nil
	}
	options := []client.CallOption{client.Lenient()}
	if in.Interface != "" {
		ref, err := object.Reference(in.Interface)
		if err != nil {
			return failure("interface must name one of the Object's Interfaces, or be left out. Nothing ran.").quote(t.line(err.Error())), nil
		}
		options = append(options, client.Via(ref))
	}
	iface, err := object.Resolve(t.ctx, in.Operation, options...)
	if _, ambiguous := errors.AsType[*client.AmbiguousError](err); ambiguous {
		return failure("Several Interfaces have this operation; give one as interface. Nothing ran.").quote(t.line(err.Error())), nil
	} else if err != nil {
		return reply{}, err
	}
	if t.memory.compare(in.Path, &before, &iface.Interface) == changed {
		return mustInspect(in.Path, changed), nil
	}

	var result jsontext.Value
	switch err = object.Call(t.ctx, in.Operation, in.Arguments, &result, options...); {
	case outOfDate(err):
		return reply{}, err
	case err != nil:
		r := t.explain(in.Path, err, before.Ref, before.Validator, iface.ScopeRef, iface.Validator)
		if wip.CodeOf(err) == wip.CodeInvalidArguments {
			signature := textview.Operation(iface.Reference, iface.Descriptor, in.Operation)
			r = t.show(r.say("The operation's signature:"), signature, 0, "")
		}
		return r, nil
	}
	r := t.result(iface, in.Operation, result)
	if !object.Stale() {
		t.memory.called(in.Path, &before, new(object.Seen()))
	} else if t.memory.outdate(in.Path) {
		r = r.say("After this call, %s is gone or may be another Object. Inspect it before you invoke it again.", jsonio.Show(in.Path))
	}
	return r, nil
}

// result shows a valid result on one line. It is an error of the tool if it is
// another case than "ok" of a union that has one.
func (t *turn) result(iface *client.Interface, operation string, value jsontext.Value) reply {
	var r reply
	returns := iface.Schema.Resolve(&iface.Descriptor.Operation(operation).Returns.Type)
	if returns.Kind == wip.KindUnion && slices.ContainsFunc(returns.Cases, func(c wip.Case) bool { return c.Name == "ok" }) {
		if outcome := new(client.Union); outcome.UnmarshalJSON(value) == nil && outcome.Case != "ok" {
			r = failure(`The operation ran, and returned another case than "ok":`)
		}
	}
	start := bytes.ReplaceAll(value[:min(len(value), t.limit+4)], []byte("\n"), []byte(" "))
	return t.show(r, textview.JSON(start), len(value), "The operation ran, so do not repeat it if it changes anything. "+
		"To get less, use its parameters for a limit, a range or a filter, or a narrower operation.")
}
