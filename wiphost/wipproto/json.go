package wipproto

import (
	"bytes"
	"context"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// jsonType compiles a message that no Descriptor can declare, since it contains
// itself or can hold anything. It travels as json, in protobuf's JSON.
func jsonType(m protoreflect.Message, b *codec.Builder) codec.ForeignType {
	t := codec.ForeignType{Kind: wip.KindJSON, Form: "protobuf's JSON of " + string(m.Descriptor().FullName())}
	largest := surveyJSON(m, b, map[protoreflect.FullName]bool{})
	t.Encode = encodeJSON
	t.Decode = func(d codec.ForeignDecoder, pointer any) error { return decodeJSON(d, pointer, largest) }
	if m.Descriptor().ParentFile().Path() == "google/protobuf/struct.proto" {
		return t // it holds no other message, and so nothing to withhold
	}
	s := &screen{builder: b, checkHidden: b.CheckHidden()}
	t.Encode = func(ctx context.Context, b []byte, pointer any) ([]byte, error) {
		shown := proto.Clone(pointer.(proto.Message)) // the service may keep the original
		if err := s.message(ctx, shown.ProtoReflect(), 0); err != nil {
			return b, err
		}
		return encodeJSON(ctx, b, shown)
	}
	t.Decode = func(d codec.ForeignDecoder, pointer any) error {
		if err := decodeJSON(d, pointer, largest); err != nil {
			return err
		}
		return s.message(context.Background(), reflected(pointer), 0)
	}
	return t
}

// surveyJSON reports the set-up errors in all that m can hold, and returns the
// size in Go of the largest message there.
func surveyJSON(m protoreflect.Message, b *codec.Builder, seen map[protoreflect.FullName]bool) uintptr {
	largest := structOf(m).Size()
	seen[m.Descriptor().FullName()] = true
	if err := checkUnconverted(m, b); err != nil {
		b.Mistake("", "%v", err)
	}
	for field := range each(m.Descriptor().Fields()) {
		if held := itemOf(field).Message(); isPublished(m, field, b) && held != nil && !seen[held.FullName()] {
			largest = max(largest, surveyJSON(newItem(m, field), b, seen))
		}
	}
	return largest
}

// checkUnconverted refuses a message whose conversion protojson would ignore:
// it may be there to keep a secret.
func checkUnconverted(m protoreflect.Message, b *codec.Builder) error {
	if b.Notes(structOf(m)).Conversion == nil {
		return nil
	}
	return fmt.Errorf("the conversion of %s cannot apply inside protobuf's JSON; convert the message that holds it too", m.Descriptor().FullName())
}

func encodeJSON(_ context.Context, b []byte, pointer any) ([]byte, error) {
	raw, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(pointer.(proto.Message))
	text := jsontext.Value(raw)
	if err == nil {
		err = text.Compact() // protojson varies its spaces on purpose
	}
	if err != nil {
		return b, jsonio.Faultf("%v", err)
	}
	return append(b, text...), nil
}

func decodeJSON(d codec.ForeignDecoder, pointer any, largest uintptr) error {
	raw, err := d.JSON()
	if err != nil {
		return err
	}
	// protojson cannot be stopped halfway, so each object is paid for up front.
	if err := d.Spend(uintptr(bytes.Count(raw, []byte("{"))) * largest); err != nil {
		return err
	}
	if err := protojson.Unmarshal(raw, pointer.(proto.Message)); err != nil {
		return jsonio.Faultf("want protobuf's JSON of %s, and reading it gave %s", reflected(pointer).Descriptor().FullName(), jsonio.Show(err.Error()))
	}
	return nil
}

// A screen applies to a message what protojson knows nothing of. It takes
// omitted fields and hidden values out of a result, and refuses an argument that
// sets an omitted field. It goes by the message's contents, since the type of an
// Any or an extension shows only there.
type screen struct {
	builder     *codec.Builder
	checkHidden func(ctx context.Context, pointer any) error // may be nil
	verdicts    sync.Map                                     // protoreflect.FieldDescriptor to verdict
}

type verdict struct {
	omitted    bool
	credential error
}

// maxScreenDepth ends a chain of Anys, each of which is unpacked and packed again.
const maxScreenDepth = 1000

func (s *screen) message(ctx context.Context, m protoreflect.Message, depth int) error {
	if depth > maxScreenDepth {
		return jsonio.Faultf("the message is nested deeper than %d levels", maxScreenDepth)
	}
	if packed, ok := m.Interface().(*anypb.Any); ok {
		return s.any(ctx, packed, depth)
	}
	var set []protoreflect.FieldDescriptor
	for field := range m.Range {
		set = append(set, field)
	}
	for _, field := range set {
		if err := s.field(ctx, m, field, depth); err != nil {
			return jsonio.InMember(err, string(field.Name()))
		}
	}
	return nil
}

func (s *screen) any(ctx context.Context, packed *anypb.Any, depth int) error {
	if packed.GetTypeUrl() == "" {
		return nil
	}
	held, err := packed.UnmarshalNew()
	if err != nil {
		return jsonio.Faultf("%v", err)
	}
	// An Any is hidden if what it holds is.
	if err := s.held(ctx, held.ProtoReflect(), depth); err != nil || !s.builder.Result {
		return err
	}
	packed.Value, err = proto.Marshal(held)
	return err
}

// held screens a message that lies in another.
func (s *screen) held(ctx context.Context, m protoreflect.Message, depth int) error {
	if err := checkUnconverted(m, s.builder); err != nil {
		return jsonio.Faultf("%v", err)
	}
	if s.checkHidden != nil {
		if err := s.checkHidden(ctx, m.Interface()); err != nil {
			return err
		}
	}
	return s.message(ctx, m, depth+1)
}

func (s *screen) field(ctx context.Context, m protoreflect.Message, field protoreflect.FieldDescriptor, depth int) error {
	switch v := s.verdictOn(m, field); {
	case v.omitted && !s.builder.Result:
		return jsonio.Faultf("this field cannot be set")
	case v.omitted:
		m.Clear(field)
		return nil
	case v.credential != nil && s.builder.Result:
		return jsonio.Faultf("%v", v.credential)
	case itemOf(field).Message() == nil:
		return nil
	case field.IsList():
		return s.list(ctx, m.Mutable(field).List(), depth)
	case field.IsMap():
		return s.mapping(ctx, m.Mutable(field).Map(), depth)
	}
	err := s.held(ctx, m.Mutable(field).Message(), depth)
	if codec.IsHidden(err) {
		m.Clear(field)
		return nil
	}
	return err
}

func (s *screen) list(ctx context.Context, list protoreflect.List, depth int) error {
	kept := 0
	for i := range list.Len() {
		switch err := s.held(ctx, list.Get(i).Message(), depth); {
		case err == nil:
			list.Set(kept, list.Get(i))
			kept++
		case !codec.IsHidden(err):
			return jsonio.InItem(err, i)
		}
	}
	list.Truncate(kept)
	return nil
}

func (s *screen) mapping(ctx context.Context, entries protoreflect.Map, depth int) error {
	for key, item := range entries.Range {
		if err := s.held(ctx, item.Message(), depth); codec.IsHidden(err) {
			entries.Clear(key)
		} else if err != nil {
			return jsonio.InKey(err, jsonio.Show(key.String()))
		}
	}
	return nil
}

func (s *screen) verdictOn(m protoreflect.Message, field protoreflect.FieldDescriptor) verdict {
	known, ok := s.verdicts.Load(field)
	if !ok {
		known = verdict{isOmitted(m, field, s.builder), checkCredential(m, field, s.builder)}
		s.verdicts.Store(field, known)
	}
	return known.(verdict)
}
