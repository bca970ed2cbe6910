package codec

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
)

// These are text, since go vet keeps most of them out of a struct.
func TestASlipInATagIsNamedAndOtherLibrariesTagsAreLeftAlone(t *testing.T) {
	keys := newCompiler(nil).tagKeys()
	for tag, want := range map[reflect.StructTag]string{
		`validate: "min=1"`:            `write validate:"…"`,
		`json:"n",validate:"min=1"`:    "from `,validate:\"min=1\"` on",
		`json:-`:                       `write json:"…"`,
		`json:'-'`:                     `write json:"…"`,
		`json:“-”`:                     `write json:"…"`,
		`gorm:primaryKey json:"-"`:     `write json:"…"`,
		"db:\"n\"\tvalidate:\"min=1\"": `write validate:"…"`,
		`default:"3`:                   `write default:"…"`,
		`JSON:"-"`:                     `spell it "json"`,
		`jsno:"-"`:                     `spell it "json"`,
		`validte:"min=1"`:              `spell it "validate"`,
		`defaults:"3"`:                 `spell it "default"`,
	} {
		assert.Contains(t, tagTypo(tag, keys...), want, tag)
	}
	for _, tag := range []reflect.StructTag{
		``, `json:"n"  validate:"min=1" `, `gorm:"type:json;default:0"`, `bson:"n" valid:"email" validation:"x" hjson:"n"`,
		`json:"n" legacy`, `doc:"Say \"json: no\"."`, `json:"n" JSON:"other"`,
	} {
		assert.Empty(t, tagTypo(tag, keys...), tag)
	}
}
