package rules_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/rules"
)

func TestTheRulesOfBothKeysApply(t *testing.T) {
	for tags, want := range map[reflect.StructTag]string{
		`binding:"required,gt=0"`:                                           "required,gt=0",
		`validate:"-" binding:"min=1"`:                                      "min=1",
		`validate:"min=1" binding:"-"`:                                      "min=1",
		`validate:"omitempty,email" binding:"required"`:                     "required,omitempty,email",
		`validate:"omitempty,min=1" binding:"omitempty,max=3"`:              "omitempty,min=1,max=3",
		`validate:"dive,keys,alpha,endkeys,gt=0" binding:"max=2,dive,lt=9"`: "max=2,dive,keys,alpha,endkeys,gt=0,lt=9",
	} {
		assert.Equal(t, want, rules.Lookup(tags, rules.Keys), tags)
	}
}
