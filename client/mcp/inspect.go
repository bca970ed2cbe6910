package mcp

import (
	"errors"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

const oneSignature = "To see one signature, inspect scope::name or scope::name#operation in place of a path."

func (t *turn) inspect(in input) reply {
	release, err := t.memory.take(t.ctx, in.Path)
	if err != nil {
		return t.explain(in.Path, err)
	}
	defer release()
	object, err := t.client.Observe(t.ctx, in.Path, 0)
	if wip.CodeOf(err) == wip.CodeNotFound {
		if r, ok := t.inspectInterface(string(in.Path)); ok {
			return r
		}
	}
	if err != nil {
		return t.explain(in.Path, err)
	}
	seen := object.Seen()
	var text strings.Builder
	text.WriteString(textview.Object(seen))
	var sights []interfaceSight
	shortened := false
	for _, ref := range seen.Interfaces {
		if text.Len() > t.limit {
			break
		}
		iface, err := t.client.FetchInterface(t.ctx, ref)
		if errors.Is(err, wip.ErrUnsupportedFormat) {
			text.WriteString("// " + textview.Reference(ref) + " is in a format that this server cannot read\n")
			continue
		} else if err != nil {
			return t.explain(in.Path, err)
		}
		signature := textview.Interface(ref, iface.Descriptor)
		if text.Len()+len(signature) > t.limit {
			signature, shortened = operationNames(&iface.Interface), true
		}
		text.WriteString(signature)
		sights = append(sights, sightOf(&iface.Interface))
	}
	t.memory.inspected(in.Path, &seen, sights)
	if shortened && text.Len() <= t.limit {
		return reply{}.quote(text.String()).say("Cut to the limit of %d bytes: some operations are only named. "+oneSignature, t.limit)
	}
	return t.show(reply{}, text.String(), 0, oneSignature)
}

func operationNames(iface *wip.Interface) string {
	var text strings.Builder
	for _, op := range iface.Descriptor.Operations {
		text.WriteString(textview.OperationName(iface.Reference, op.Name) + "\n")
	}
	return text.String()
}

// inspectInterface shows the Interface or the operation that text names, if it names one.
func (t *turn) inspectInterface(text string) (reply, bool) {
	if strings.HasPrefix(text, `/"`) { // the slash was added for a path
		text = text[1:]
	}
	at := strings.LastIndex(text, "::")
	if at < 0 {
		return reply{}, false
	}
	name, operation, one := strings.Cut(text[at+len("::"):], "#")
	iface, err := t.client.FetchInterface(t.ctx, wip.Reference{Scope: wip.Path(unquote(text[:at])), Name: unquote(name)})
	if err != nil {
		return reply{}, false
	}
	signature := textview.Interface(iface.Reference, iface.Descriptor)
	if operation = unquote(operation); one && iface.Descriptor.Operation(operation) != nil {
		return t.show(reply{}, textview.Operation(iface.Reference, iface.Descriptor, operation), 0, "There is no smaller part."), true
	} else if one || len(signature) > t.limit {
		r := reply{failed: one}.say("These are its operations. " + oneSignature)
		return t.show(r, operationNames(&iface.Interface), 0, oneSignature), true
	}
	return reply{}.quote(signature), true
}

// unquote reads a part of a reference as signatures show it.
func unquote(part string) string {
	var text string
	if !strings.HasPrefix(part, `"`) || jsonv2.Unmarshal([]byte(part), &text) != nil {
		return part
	}
	return text
}
