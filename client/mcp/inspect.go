package mcp

import (
	"errors"
	"strings"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

const oneSignature = "To see one signature, inspect scope::name or scope::name#operation in place of a path."

func (t *toolCall) inspect(in input) reply {
	unlock, err := t.conversation.lock(t.ctx, in.Path)
	if err != nil {
		return t.explain(in.Path, err)
	}
	defer unlock()
	object, err := t.session.Client.Observe(t.ctx, in.Path, 0)
	if wip.CodeOf(err) == wip.CodeNotFound {
		if r, ok := t.inspectInterface(in.TypedPath); ok {
			return r
		}
	}
	if err != nil {
		return t.explain(in.Path, err)
	}
	seen := object.Seen()
	var text strings.Builder
	text.WriteString(textview.Object(seen))
	var interfaces []*client.Interface
	shortened := false
	for _, ref := range seen.Interfaces {
		if text.Len() > t.limit {
			break
		}
		iface, err := t.session.Client.FetchInterface(t.ctx, ref)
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
		interfaces = append(interfaces, iface)
	}
	if t.reachesModel() {
		t.session.Inspected(object, interfaces)
	}
	if shortened && text.Len() <= t.limit {
		return reply{}.quote(text.String()).say("Cut to the limit of %d bytes: some operations are only named. "+oneSignature, t.limit)
	}
	return t.show(reply{}, text.String(), oneSignature)
}

func operationNames(iface *wip.Interface) string {
	var text strings.Builder
	for _, op := range iface.Descriptor.Operations {
		text.WriteString(textview.OperationName(iface.Reference, op.Name) + "\n")
	}
	return text.String()
}

// inspectInterface shows the Interface or the operation that text names, if it names one.
func (t *toolCall) inspectInterface(text string) (reply, bool) {
	ref, operation, ok := browse.ParseReference(text)
	if !ok {
		return reply{}, false
	}
	iface, err := t.session.Client.FetchInterface(t.ctx, ref)
	if err != nil {
		return reply{}, false
	}
	signature := textview.Interface(iface.Reference, iface.Descriptor)
	one := operation != ""
	if one && iface.Descriptor.Operation(operation) != nil {
		return t.show(reply{}, textview.Operation(iface.Reference, iface.Descriptor, operation), "There is no smaller part."), true
	} else if one || len(signature) > t.limit {
		r := reply{failed: one}.say("These are its operations. " + oneSignature)
		return t.show(r, operationNames(&iface.Interface), oneSignature), true
	}
	return reply{}.quote(signature), true
}
