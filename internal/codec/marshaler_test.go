package codec_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

type (
	Member struct{ Name, Email string }
	// Entry reshapes itself, and shows its author as encoding/json does.
	Entry struct{ Authors []*Member }
	// Login only reads itself.
	Login struct{ Name, PasswordHash string }
	// Masked shows what it chooses.
	Masked struct{ Name, PasswordHash string }
	Tagged struct {
		Token string `wip:"-"`
	}
	Day      struct{ time.Time }
	Instant  struct{ time.Time }
	Redacted struct {
		String string
		Valid  bool
	}
	Wrapped struct{ sql.NullString }
)

func (e Entry) MarshalJSON() ([]byte, error)     { return json.Marshal(e.Authors) }
func (l *Login) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &l.Name) }
func (m Masked) MarshalJSON() ([]byte, error)    { return json.Marshal(m.Name) }
func (*Tagged) UnmarshalJSON([]byte) error       { return nil }
func (Redacted) MarshalJSON() ([]byte, error)    { return []byte(`"***"`), nil }
func (*Redacted) Scan(any) error                 { return nil }
func (d Day) MarshalJSON() ([]byte, error)       { return json.Marshal(d.Format(time.DateOnly)) }

func (d *Day) UnmarshalJSON(data []byte) (err error) {
	d.Time, err = time.Parse(`"`+time.DateOnly+`"`, string(data))
	return err
}

var (
	withoutEmail = servetest.With(registry.For[Member](registry.OmitFields("Email")))
	memberAsName = servetest.With(registry.Convert(func(_ context.Context, m *Member) (string, error) { return m.Name, nil }, nil))
)

func TestWhatIsWithheldNeverPassesThroughJSONMethods(t *testing.T) {
	assert.Contains(t, withoutEmail.Mistakes(t, servetest.Give(Entry{})), "ignores that Member.Email is left out")
	assert.Contains(t, memberAsName.Mistakes(t, servetest.Give(Entry{})), "ignores the conversion of Member")
	assert.Contains(t, servetest.With().Mistakes(t, servetest.Give(Login{})), "Login.PasswordHash looks like a credential")
	assert.Contains(t, servetest.With().Mistakes(t, &servetest.Taker[struct{ T Tagged }]{}), "Tagged.Token is left out")

	assert.Equal(t, `"a"`, servetest.With().Serve(t, servetest.Give(Masked{"a", "hash"})).Result("give", `{}`))
	servetest.With().Serve(t, &servetest.Taker[struct{ L Login }]{}).Result("take", `{"l":"a"}`)
}

func TestWhatIsWithheldNeverPassesThroughAnAny(t *testing.T) {
	value := servetest.Give(map[string]any{"members": []any{Member{"a", "a@example.com"}}})
	for _, setup := range []servetest.Setup{withoutEmail, memberAsName} {
		s := setup.Serve(t, value)
		s.Failure(wip.CodeOperationOutcomeUnknown, "give", `{}`)
		assert.Contains(t, s.Log.String(), "Member inside an any is left to encoding/json")
	}
	assert.Contains(t, servetest.With().Serve(t, value).Result("give", `{}`), "a@example.com")
}

type (
	Envelope struct {
		Data   any
		Unsent any `json:"-"`
		cache  any
	}
	// Event has a JSON method that hands its field to encoding/json.
	Event struct{ Payload any }
	// PointerMasked masks itself only where encoding/json can take its address.
	PointerMasked struct{ Name, PasswordHash string }
)

func (e Event) MarshalJSON() ([]byte, error)          { return json.Marshal(e.Payload) }
func (m *PointerMasked) MarshalJSON() ([]byte, error) { return json.Marshal(m.Name) }

func TestWhatIsWithheldNeverPassesThroughANestedAny(t *testing.T) {
	for _, secret := range []any{Member{"a", "secret"}, &Login{"a", "secret"}, Tagged{"secret"}, PointerMasked{"a", "secret"}} {
		for _, giver := range []any{
			servetest.Give[any](secret),
			servetest.Give[any](Envelope{Data: secret}),
			servetest.Give[any]([]map[string]any{{"a": &Envelope{Data: []any{secret}}}}),
			servetest.Give(Event{secret}),
		} {
			s := withoutEmail.Serve(t, giver)
			s.Failure(wip.CodeOperationOutcomeUnknown, "give", `{}`)
			assert.Contains(t, s.Log.String(), "inside an any is left to encoding/json")
		}
	}
	harmless := Envelope{Data: []any{Masked{"a", "secret"}, &PointerMasked{"b", "secret"}, nil}, Unsent: Login{}, cache: Login{}}
	assert.Equal(t, `{"Data":["a","b",null]}`, withoutEmail.Serve(t, servetest.Give[any](harmless)).Result("give", `{}`))
}

func TestATypesOwnMarshalersComeBeforeThoseThatItEmbeds(t *testing.T) {
	day := servetest.With().Serve(t, echo[Day]())
	assert.Equal(t, `"2026-01-02"`, day.Result("echo", `{"v":"2026-01-02"}`))
	day.Failure(wip.CodeInvalidArguments, "echo", `{"v":"2026-01-02T10:00:00Z"}`)

	instant := servetest.With().Serve(t, echo[Instant]())
	assert.Equal(t, "(v: string) string", instant.Signature("echo"))
	assert.Contains(t, instant.Failure(wip.CodeInvalidArguments, "echo", `{"v":"today"}`), "RFC 3339")
}

func TestAnEmbeddedMarshalerThatWouldHideAFieldIsASetUpError(t *testing.T) {
	type named struct {
		uuid.UUID
		Name string
	}
	assert.Contains(t, servetest.With().Mistakes(t, servetest.Give(named{})), "its field Name would be lost")
}

func TestAnOptionalValueKeepsItsOwnForm(t *testing.T) {
	type row struct {
		Other uuid.NullUUID
		SSN   Redacted
		Note  Wrapped
	}
	const id = `"0b5e3c1a-7f64-4d29-9c80-52a1e6d4f7b3"`
	s := servetest.With().Serve(t, echo[row]())
	assert.Contains(t, s.Signature("echo"), "{other?: string, ssn?: string, note?: string}")
	assert.Equal(t, `{}`, s.Result("echo", `{"v":{}}`))
	const full = `{"other":` + id + `,"note":""}`
	assert.Equal(t, full, s.Result("echo", `{"v":`+full+`}`))

	secret := servetest.Give(row{SSN: Redacted{"078-05-1120", true}})
	assert.Equal(t, `{"ssn":"***"}`, servetest.With().Serve(t, secret).Result("give", `{}`))
}

type (
	// keeper and jsonKeeper hold on to the slice that they are given.
	keeper     struct{ text []byte }
	jsonKeeper struct{ raw []byte }
	// lastFour quotes its text only while that is short.
	lastFour string
)

func (k *keeper) UnmarshalText(text []byte) error    { k.text = text; return nil }
func (k *jsonKeeper) UnmarshalJSON(raw []byte) error { k.raw = raw; return nil }
func (l lastFour) MarshalText() ([]byte, error)      { return []byte(l), nil }
func (l lastFour) MarshalJSON() ([]byte, error)      { return json.Marshal(string(l[max(0, len(l)-4):])) }

func TestAnUnmarshalerGetsItsOwnBytes(t *testing.T) {
	var into struct {
		Plain, Escaped, Next keeper
		JSON                 jsonKeeper
	}
	data := []byte(`{"plain":"one","escaped":"t\u0077o","next":"si\u0078","json":[1]}`)
	assert.NoError(t, codec.Unmarshal(data, &into))
	clear(data)
	assert.Equal(t, "one two six [1]", fmt.Sprintf("%s %s %s %s", into.Plain.text, into.Escaped.text, into.Next.text, into.JSON.raw))
}

func TestJSONMethodsWriteEveryValueOfATypeThatSeemsToBeText(t *testing.T) {
	s := servetest.With().Serve(t, servetest.Give(lastFour("4111111111111234")))
	assert.Equal(t, "() string", s.Signature("give"))
	assert.Equal(t, `"1234"`, s.Result("give", `{}`))
}
