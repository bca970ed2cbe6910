package mcp

import (
	"errors"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

func (t *toolCall) invoke(in input) reply { return t.call(in, false) }

func (t *toolCall) read(in input) reply {
	if in.Operation == "" {
		in.Operation = "get"
	}
	return t.call(in, true)
}

func (t *toolCall) call(in input, readOnly bool) reply {
	unlock, err := t.conversation.lock(t.ctx, in.Path)
	if err != nil {
		return t.explain(in.Path, err)
	}
	defer unlock()
	result, err := t.session.Call(t.ctx, browse.Request{
		Path: in.Path, Interface: in.Interface, Operation: in.Operation, ReadOnly: readOnly,
		Arguments: func(*wip.Schema, *wip.Operation) ([]byte, error) { return in.Arguments, nil },
	})
	if err != nil {
		return t.explainCall(in, result, err)
	}

	var r reply
	if in.Then != "" && result.Case == "ok" {
		r, err = t.table(result, in)
	} else {
		r, result, err = t.fit(result, in.Resume)
	}
	if err != nil {
		return failure("%v. Read it again from the start, without resume.", err)
	}
	if t.reachesModel() {
		t.session.Shown(result)
	}
	switch {
	case !result.Replaced:
		return r
	case result.Operation.ReadOnly():
		return r.say("%s is now another Object than the one you saw there before.", jsonio.Show(in.Path))
	}
	return r.say("After this call, %s is gone or may be another Object. Inspect it before you invoke it again.", jsonio.Show(in.Path))
}

func (t *toolCall) explainCall(in input, result *browse.Result, err error) reply {
	resolving := result.Object != nil && result.Operation == nil
	switch {
	case errors.Is(err, client.ErrNotReadOnly) && t.readOnly:
		return failure("The Host does not mark this operation [read-only], and this server runs no other. Nothing ran.")
	case errors.Is(err, client.ErrNotReadOnly):
		return failure("The Host does not mark this operation [read-only]. Nothing ran. Use invoke for it.")
	case errors.As(err, new(*client.AmbiguousError)):
		return failure("Several Interfaces fit; give one as interface, written scope::name. Nothing ran.").quote(t.line(err.Error()))
	case resolving && wip.CodeOf(err) == wip.CodeInterfaceMismatch:
		return failure("interface must name one of the Object's Interfaces, or be left out. Nothing ran.").quote(t.line(err.Error()))
	case result.Operation == nil:
		return t.explain(in.Path, err)
	}
	r := t.explain(in.Path, err, hiddenTokens(result)...)
	if wip.CodeOf(err) == wip.CodeInvalidArguments {
		signature := textview.Operation(result.Interface.Reference, result.Interface.Descriptor, result.Operation.Name)
		r = t.show(r.say("The operation's signature:"), signature, "")
	}
	return r
}

// hiddenTokens returns the refs and validators that a call sent, if it got so far.
func hiddenTokens(result *browse.Result) []wip.Optional {
	if result.Operation == nil {
		return nil
	}
	seen := result.Object.Seen()
	return []wip.Optional{seen.Ref, seen.Validator, result.Interface.ScopeRef, result.Interface.Validator}
}
