package codec_test

import (
	"database/sql"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

type starred string

func (starred) MarshalText() ([]byte, error) { return []byte("***"), nil }

func TestWhichFieldsAreCredentials(t *testing.T) {
	refused := func(name string, typ reflect.Type, tag reflect.StructTag) bool {
		model := reflect.StructOf([]reflect.StructField{{Name: name, Type: typ, Tag: tag}})
		_, err := codec.CompileExposed(reflect.PointerTo(model), nil)
		if err != nil {
			assert.ErrorContains(t, err, "looks like a credential")
		}
		return err != nil
	}
	text := reflect.TypeFor[string]()
	for name := range strings.FieldsSeq(`HashedPassword PasswordHash PasswordResetCode APIKey ApiKey APIKeys ClientSecret PrivateKey
		PrivateKeyPEM AccessToken Token RefreshTokenHash DSN DatabaseURL TOTPSecret SecretAccessKey Passphrase Secret2`) {
		assert.True(t, refused(name, text, ""), name)
		assert.True(t, refused(name, text, reflect.StructTag(fmt.Sprintf("json:%q", codec.SnakeCase(name)))), name)
		assert.False(t, refused(name, text, `wip:"reveal"`), name)
	}
	for name := range strings.FieldsSeq(`NextPageToken PageToken NextToken ContinuationToken Key PublicKey IdempotencyKey
		APIKeyID AccessKeyID TokenType SecretName Secretary Tokenizer PasswordChangedAt`) {
		assert.False(t, refused(name, text, ""), name)
	}
	assert.True(t, refused("Value", text, `json:"apiKey"`))
	assert.True(t, refused("Password", text, `json:"p"`))
	assert.False(t, refused("Token", text, `json:"next_token"`))
	for _, value := range []any{new(""), []byte{}, [32]byte{}, []string{}, sql.NullString{}, wip.Set("")} {
		assert.True(t, refused("Secret", reflect.TypeOf(value), ""), "%T", value)
	}
	for _, value := range []any{true, 1, time.Time{}, starred("")} {
		assert.False(t, refused("Secret", reflect.TypeOf(value), ""), "%T", value)
	}
}

func TestTheAdviceForACredentialWorks(t *testing.T) {
	type login struct{ Name, APIKey string }
	type post struct{ Author *login }
	value := servetest.Give(post{&login{"al", "k"}})
	mistakes := servetest.With().Mistakes(t, value)
	assert.Contains(t, mistakes, `result.Author.APIKey: it looks like a credential`)
	assert.Contains(t, mistakes, `registry.For[login](registry.OmitFields("APIKey"))`)
	assert.Contains(t, mistakes, `registry.For[login](registry.Reveal("APIKey"))`)
	assert.Equal(t, `{"author":{"name":"al"}}`, servetest.With(registry.For[login](registry.OmitFields("APIKey"))).Serve(t, value).Result("give", `{}`))
	assert.Equal(t, `{"author":{"name":"al","api_key":"k"}}`, servetest.With(registry.For[login](registry.Reveal("APIKey"))).Serve(t, value).Result("give", `{}`))

	taker := &servetest.Taker[login]{}
	servetest.With().Serve(t, taker).Result("take", `{"name":"al","api_key":"mine"}`)
	assert.Equal(t, "mine", taker.Got.APIKey, "an argument may be a credential")
}

type issuer struct{}

func (issuer) Issue() (accessToken string, seconds int) { return "t", 60 }

func TestANamedResultIsRevealedByItsName(t *testing.T) {
	names := registry.Results("Issue", "accessToken", "seconds")
	assert.Contains(t, servetest.With(names).Mistakes(t, issuer{}), `registry.Reveal("accessToken")`)
	assert.Contains(t, servetest.With(names, registry.Reveal("token")).Mistakes(t, issuer{}), `no field or named result "token"`)
	assert.Equal(t, `{"access_token":"t","seconds":60}`, servetest.With(registry.Reveal("accessToken"), names).Serve(t, issuer{}).Result("issue", `{}`))
}
