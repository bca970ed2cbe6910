package wipproto

import (
	"iter"
	"reflect"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// descriptors is any of protoreflect's lists, such as a message's fields.
type descriptors[D any] interface {
	Len() int
	Get(i int) D
}

func each[D any](list descriptors[D]) iter.Seq[D] {
	return func(yield func(D) bool) {
		for i := range list.Len() {
			if !yield(list.Get(i)) {
				return
			}
		}
	}
}

// itemOf returns what describes one value of a field: for a map, its values.
func itemOf(field protoreflect.FieldDescriptor) protoreflect.FieldDescriptor {
	if field.IsMap() {
		return field.MapValue()
	}
	return field
}

// containsItself reports whether a message can hold another of its type, at any depth.
func containsItself(message protoreflect.MessageDescriptor) bool {
	seen := map[protoreflect.FullName]bool{}
	var leadsBack func(from protoreflect.MessageDescriptor) bool
	leadsBack = func(from protoreflect.MessageDescriptor) bool {
		if from == nil || seen[from.FullName()] {
			return false
		}
		seen[from.FullName()] = true
		for field := range each(from.Fields()) {
			if held := field.Message(); held == message || leadsBack(held) {
				return true
			}
		}
		return false
	}
	return leadsBack(message)
}

// realOneof returns the oneof that a field belongs to, or nil. The one that
// stands behind the keyword "optional" does not count.
func realOneof(field protoreflect.FieldDescriptor) protoreflect.OneofDescriptor {
	if oneof := field.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		return oneof
	}
	return nil
}

func isRedacted(field protoreflect.FieldDescriptor) bool {
	options, _ := field.Options().(*descriptorpb.FieldOptions)
	return options.GetDebugRedact()
}

// isMarkedRequired reports whether protovalidate or Google's API annotations say
// that a request must set the field. They are known by name, to import neither.
func isMarkedRequired(field protoreflect.FieldDescriptor) (required bool) {
	field.Options().ProtoReflect().Range(func(option protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		switch option.FullName() {
		case "buf.validate.field":
			rules := option.Message().Fields()
			isIgnored := v.Message().Has(rules.ByName("ignore"))
			required = !isIgnored && v.Message().Get(rules.ByName("required")).Bool()
		case "google.api.field_behavior":
			for behavior := range each(v.List()) {
				required = required || behavior.Enum() == option.Enum().Values().ByName("REQUIRED").Number()
			}
		}
		return !required
	})
	return required
}

// A goField is a field of a generated struct. The options of package registry,
// and so the comments that wip gen reads, go by its name.
type goField struct {
	owner reflect.Type
	name  string
}

// goFieldOf finds a field of m in Go. A member of a oneof has a struct of its own.
func goFieldOf(m protoreflect.Message, field protoreflect.FieldDescriptor) goField {
	owner := structOf(m)
	if oneof := realOneof(field); oneof != nil {
		sample := m.New()
		sample.Set(field, sample.NewField(field))
		wrapper := reflect.ValueOf(sample.Interface()).Elem().FieldByName(goOneofOf(m, oneof).name)
		owner = wrapper.Elem().Type().Elem()
	}
	for f := range owner.Fields() {
		// The tag has a group under the name of its message, which differs only in case.
		names := func(part string) bool { return strings.EqualFold(part, "name="+string(field.Name())) }
		if slices.ContainsFunc(strings.Split(f.Tag.Get("protobuf"), ","), names) {
			return goField{owner, f.Name}
		}
	}
	return goField{owner: owner} // an extension
}

func goOneofOf(m protoreflect.Message, oneof protoreflect.OneofDescriptor) goField {
	owner := structOf(m)
	for f := range owner.Fields() {
		if f.Tag.Get("protobuf_oneof") == string(oneof.Name()) {
			return goField{owner, f.Name}
		}
	}
	return goField{owner: owner}
}
