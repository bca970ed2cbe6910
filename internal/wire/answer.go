package wire

import (
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// MaxMessage is the most bytes in a failure's message.
const MaxMessage = 4000

// Message makes text fit to be a failure's message.
func Message(text string) string { return jsonio.Clip(strings.ToValidUTF8(text, "\uFFFD"), MaxMessage) }

// AppendFailure appends the body of a failure.
func AppendFailure(b []byte, f *wip.Failure) []byte {
	b = append(append(b, `{"error":{"code":"`...), f.Code...)
	return append(jsonio.AppendLabel(append(b, `","message":`...), f.Message), "}}"...)
}

// AppendObservation appends the answer to observe.
func AppendObservation(b []byte, o *wip.Observation) []byte {
	b = jsonio.AppendLabel(append(b, `{"object":{"name":`...), o.Object.Name)
	b = appendOptional(b, `,"description":`, o.Object.Description)
	b = append(b, `,"interfaces":[`...)
	for i, ref := range o.Object.Interfaces {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendReference(b, ref)
	}
	b = appendOptional(append(b, ']'), `,"ref":`, o.Object.Ref)
	b = append(appendOptional(b, `,"validator":`, o.Object.Validator), '}')
	if o.Children != nil {
		b = append(b, `,"children":[`...)
		for i := range o.Children {
			if i > 0 {
				b = append(b, ',')
			}
			b = AppendObservation(b, &o.Children[i])
		}
		b = append(b, ']')
	}
	return append(b, '}')
}

// AppendInterface appends the answer to fetch_interface, given its Descriptor
// as JSON.
func AppendInterface(b []byte, iface *wip.Interface, descriptor []byte) []byte {
	b = appendReference(append(b, `{"interface":`...), iface.Reference)
	b = appendOptional(b, `,"scope_ref":`, iface.ScopeRef)
	b = append(append(b, `,"descriptor":`...), descriptor...)
	return append(appendOptional(b, `,"validator":`, iface.Validator), '}')
}

// OpenResult begins the answer to call_operation. The result's JSON goes next.
func OpenResult(b []byte) []byte { return append(b, `{"result":`...) }

// CloseResult ends the answer to call_operation, with the validator's base64
// text unless that is empty.
func CloseResult(b, validator []byte) []byte {
	if len(validator) > 0 {
		b = append(append(append(b, `,"validator":"`...), validator...), '"')
	}
	return append(b, '}')
}

func appendReference(b []byte, ref wip.Reference) []byte {
	b = jsonio.AppendLabel(append(b, `{"name":`...), ref.Name)
	return append(jsonio.AppendLabel(append(b, `,"scope":`...), string(ref.Scope)), '}')
}

func appendOptional(b []byte, member string, text wip.Optional) []byte {
	if !text.Present {
		return b
	}
	return jsonio.AppendLabel(append(b, member...), text.Value)
}
