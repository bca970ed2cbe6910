package wipproto

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wipgo/wipgo/internal/codec"
)

func notesOf(field goField, b *codec.Builder) codec.FieldNotes {
	return b.Notes(field.owner).Fields[field.name]
}

// isOmitted reports whether registry.OmitFields names a field of m, or its oneof.
func isOmitted(m protoreflect.Message, field protoreflect.FieldDescriptor, b *codec.Builder) bool {
	if oneof := realOneof(field); oneof != nil && notesOf(goOneofOf(m, oneof), b).Omit {
		return true
	}
	return notesOf(goFieldOf(m, field), b).Omit
}

// isPublished reports whether a field of m travels. One that would show a
// credential in a result is a set-up error.
func isPublished(m protoreflect.Message, field protoreflect.FieldDescriptor, b *codec.Builder) bool {
	if isOmitted(m, field, b) {
		b.Omitted(string(field.FullName()))
		return false
	}
	if b.Result {
		if err := checkCredential(m, field, b); err != nil {
			b.Mistake(string(field.Name()), "%v", err)
		}
	}
	return true
}

// checkCredential returns an error if a result must not show a field of m.
func checkCredential(m protoreflect.Message, field protoreflect.FieldDescriptor, b *codec.Builder) error {
	var reason string
	switch {
	case isRedacted(field):
		reason = "has debug_redact"
	case holdsText(field) && codec.NamesCredential(string(field.Name())):
		reason = "looks like a credential"
	default:
		return nil
	}
	inGo := goFieldOf(m, field)
	if notesOf(inGo, b).Reveal {
		return nil
	}
	return fmt.Errorf("%s %s, and results would show it; leave it out with registry.For[%s](registry.OmitFields(%q)), or publish it with registry.For[%[3]s](registry.Reveal(%[4]q))",
		field.FullName(), reason, inGo.owner, inGo.name)
}

func holdsText(field protoreflect.FieldDescriptor) bool {
	item := itemOf(field)
	if message := item.Message(); message != nil && isWrapper(message) {
		item = message.Fields().Get(0)
	}
	return item.Kind() == protoreflect.StringKind || item.Kind() == protoreflect.BytesKind
}
