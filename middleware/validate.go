package middleware

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"strings"

	"github.com/go-playground/validator/v10"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/wiphost"
)

// Validate applies the validate tags of go-playground/validator, and gin's binding
// tags, to arguments, nested ones included. It reports up to ten broken rules under their wire
// names. Each rule is tried at set-up.
func Validate() wiphost.Middleware {
	v := validator.New()
	return validateBy(codec.Validator{Field: fieldValidator(v), ReadsTag: tagReader(v), BySize: bySize})
}

// ValidateWith is [Validate] on the application's own validator, with its custom
// rules, aliases, tag name and struct-level rules. It leaves v as it is.
func ValidateWith(v *validator.Validate) wiphost.Middleware {
	if v == nil {
		return wiphost.Middleware{Err: errors.New("middleware.ValidateWith got no validator; pass one, or use middleware.Validate")}
	}
	return validateBy(codec.Validator{Field: fieldValidator(v), ReadsTag: tagReader(v), Struct: structValidator(v)})
}

// bySize knows only the stock rules: an application's validator may redefine them.
func bySize(rule string) bool {
	switch name, _, _ := strings.Cut(rule, "="); name {
	case "required", "min", "max", "len", "gt", "gte", "lt", "lte":
		return !strings.ContainsAny(rule, "|,") // a comma brings a dive into bytes or json
	}
	return false
}

func validateBy(by codec.Validator) wiphost.Middleware {
	return wiphost.Middleware{Operation: func(op wiphost.Operation) (rules wiphost.Rules, err error) {
		if method := interfaces.MethodOf(op); method != nil {
			rules.Validate, err = method.Validation(by)
		}
		return rules, err
	}}
}

// tagReader finds out v's tag name, which it has no method for, by trying a
// struct whose one field is required under the key.
func tagReader(v *validator.Validate) func(key string) bool {
	return func(key string) bool {
		field := reflect.StructField{Name: "Field", Type: reflect.TypeFor[int](), Tag: reflect.StructTag(key + `:"required"`)}
		return v.Struct(reflect.New(reflect.StructOf([]reflect.StructField{field})).Interface()) != nil
	}
}

func fieldValidator(v *validator.Validate) codec.FieldValidator {
	return func(ctx context.Context, value, parent any, rules string) string {
		if err := v.VarWithValueCtx(ctx, withFloats(value), parent, rules); err != nil {
			return ruleOf(brokenRules(err)[0])
		}
		return ""
	}
}

func structValidator(v *validator.Validate) func(ctx context.Context, value any, skip map[string]bool) []codec.Violation {
	return func(ctx context.Context, value any, skip map[string]bool) (violations []codec.Violation) {
		err := v.StructFilteredCtx(ctx, value, func(path []byte) bool {
			return skip[string(path[bytes.LastIndexByte(path, '.')+1:])]
		})
		for _, broken := range brokenRules(err) {
			violations = append(violations, codec.Violation{Field: broken.StructField(), Rule: ruleOf(broken)})
		}
		return violations
	}
}

func brokenRules(err error) validator.ValidationErrors {
	broken, _ := errors.AsType[validator.ValidationErrors](err)
	return broken
}

// ruleOf returns the rule as a tag has it. Alternatives come with their parameters.
func ruleOf(broken validator.FieldError) string {
	rule := broken.ActualTag()
	if broken.Param() == "" || strings.ContainsAny(rule, "|=") {
		return rule
	}
	return rule + "=" + strings.ReplaceAll(broken.Param(), "|", "0x7C")
}
