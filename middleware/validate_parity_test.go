package middleware_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-playground/validator/v10"
	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wiphost"
)

type (
	// A span has a struct-level rule.
	span struct {
		From int
		To   int `validate:"max=9"`
	}
	// A foreign struct has its rules in a map, and not in tags.
	foreign struct {
		Name string
		At   *time.Time
	}
)

// stockValidator has only what it takes to see into a sql.Null.
func stockValidator(t *testing.T, options ...validator.Option) *validator.Validate {
	v := validator.New(options...)
	v.RegisterCustomTypeFunc(func(field reflect.Value) any {
		value, err := field.Interface().(driver.Valuer).Value()
		require.NoError(t, err)
		return value
	}, sql.NullString{}, sql.NullInt64{})
	return v
}

func ownValidator(t *testing.T) *validator.Validate {
	v := stockValidator(t, validator.WithRequiredStructEnabled())
	v.RegisterAlias("short", "min=1,max=2")
	v.RegisterAlias("maybe", "omitempty,min=2")
	v.RegisterAlias("with_a", "required_with=A")
	require.NoError(t, v.RegisterValidation("even", func(fl validator.FieldLevel) bool { return fl.Field().Int()%2 == 0 }))
	require.NoError(t, v.RegisterValidation("above_a", func(fl validator.FieldLevel) bool {
		return fl.Field().Int() > fl.Parent().FieldByName("A").Int()
	}))
	v.RegisterStructValidation(func(sl validator.StructLevel) {
		if from := sl.Current().Field(0).Int(); from > sl.Current().Field(1).Int() {
			sl.ReportError(from, "From", "From", "ltefield", "To")
		}
	}, span{})
	v.RegisterStructValidationMapRules(map[string]string{"Name": "min=2", "At": "omitempty,gt"}, foreign{})
	return v
}

// objects returns every object that takes one value for each member. Members
// come as "name: a ; b", and the value "-" leaves one out.
func objects(members ...string) []string {
	bodies := []string{""}
	for _, member := range members {
		name, values, _ := strings.Cut(member, ": ")
		var longer []string
		for value := range strings.SplitSeq(values, " ; ") {
			for _, body := range bodies {
				if value != "-" {
					body += `,"` + name + `":` + value
				}
				longer = append(longer, body)
			}
		}
		bodies = longer
	}
	for i, body := range bodies {
		bodies[i] = "{" + strings.TrimPrefix(body, ",") + "}"
	}
	return bodies
}

// sameVerdicts compares ValidateWith, and Validate if it knows T's rules, with
// the validator's own Struct.
func sameVerdicts[T any](members ...string) func(*testing.T) {
	return func(t *testing.T) {
		own, samples := ownValidator(t), objects(members...)
		refused := compareVerdicts[T](t, validatedBy(middleware.ValidateWith(own)).Serve(t, taker[T]()), own, samples)
		assert.True(t, refused > 0 && refused < len(samples), "the samples must get both verdicts")

		stock, err := validated.Try(t, taker[T]())
		if err != nil {
			require.ErrorContains(t, err, "Undefined validation function")
			return
		}
		// The second pass meets the verdicts that Validate remembers.
		compareVerdicts[T](t, stock, stockValidator(t), slices.Concat(samples, samples))
	}
}

// compareVerdicts returns how many samples were refused. The oracle gets each
// from a Host that checks nothing.
func compareVerdicts[T any](t *testing.T, checked *servetest.Served, oracle *validator.Validate, samples []string) (refused int) {
	decoded := &servetest.Taker[T]{}
	unchecked := validatedBy(wiphost.Middleware{Operation: func(wiphost.Operation) (wiphost.Rules, error) {
		return wiphost.Rules{Validate: func(context.Context, any) error { return nil }}, nil
	}}).Serve(t, decoded)
	for _, arguments := range samples {
		unchecked.Result("take", arguments)
		want, _ := errors.AsType[validator.ValidationErrors](oracle.Struct(decoded.Got))
		var got []string
		if message := breaches(t, checked, arguments); message != "" {
			got, refused = strings.Split(message, "; "), refused+1
		}
		require.Len(t, got, min(len(want), 10), "%s\nvalidator: %v", arguments, want)
	}
	return refused
}

func TestValidateAgreesWithTheValidator(t *testing.T) {
	const (
		past, future = `"2001-01-01T00:00:00Z"`, `"2999-01-01T00:00:00Z"`
		times        = past + " ; " + future + ` ; "0001-01-01T00:00:00Z"`
		texts        = `"" ; "a" ; "ab" ; "abc"`
		spans        = `{"from":0,"to":0} ; {"from":1,"to":2} ; {"from":2,"to":1} ; {"from":1,"to":10}`
	)
	t.Run("scalars", sameVerdicts[struct {
		S string  `validate:"required,max=2"`
		N uint8   `validate:"oneof=1 3"`
		F float32 `validate:"gt=0,lte=1.5"`
		B bool    `validate:"required"`
	}]("s: "+texts, "n: 0 ; 1", "f: 0 ; 1.5 ; 2", "b: true ; false"))
	t.Run("sizes", sameVerdicts[struct {
		S string `validate:"omitempty,len=2|len=300"`
		T string `validate:"min=2,max=255"`
		N int64  `validate:"gte=-1,lt=256"`
		U *uint8 `validate:"omitempty,gt=63"`
	}](`s: - ; "é" ; "ab"`, `t: "ab" ; "é" ; "`+strings.Repeat("🌱", 255)+`" ; "`+strings.Repeat("🌱", 256)+`"`,
		"n: -2 ; -1 ; 0 ; 255 ; 256 ; 4294967296", "u: - ; 0 ; 63 ; 64"))
	t.Run("skipping", sameVerdicts[struct {
		Empty string `validate:"omitempty,min=2"`
		List  []int  `validate:"omitempty,min=1"`
		Zero  []int  `validate:"omitzero,min=2"`
		Never string `validate:"-"`
	}]("empty: - ; "+texts, "list: - ; [] ; [0]", "zero: - ; [] ; [0]", `never: ""`))
	t.Run("pointers", sameVerdicts[struct {
		Required *int     `validate:"required,max=1"`
		Empty    *int     `validate:"omitempty,min=1"`
		Nil      *string  `validate:"omitnil,min=1"`
		Zero     **string `validate:"omitzero,min=2"`
	}]("required: 0 ; 2", "empty: - ; 0 ; 1", `nil: - ; "" ; "a"`, "zero: - ; "+texts))
	t.Run("across fields", sameVerdicts[struct {
		A, B  int
		C     *int   `validate:"omitempty,gtfield=A,nefield=B"`
		D     string `validate:"eqcsfield=Inner.Name"`
		Inner struct{ Name string }
	}]("a: 0 ; 1", "b: 1 ; 2", "c: - ; 1 ; 2", `d: "" ; "a"`, `inner: {"name":"a"}`))
	t.Run("conditions", sameVerdicts[struct {
		A *int
		K string  `json:",omitempty"`
		B *string `validate:"required_with=A,omitempty,min=2"`
		C string  `validate:"required_if=K x A 1"`
		D []int   `validate:"required_without=A"`
		E *span   `validate:"required_unless=K y"`
	}]("a: - ; 0 ; 1", `k: - ; "x" ; "y"`, `b: - ; "" ; "ab"`, `c: - ; "c"`, "d: - ; []", `e: - ; {"from":0,"to":0}`))
	t.Run("exclusions", sameVerdicts[struct {
		A sql.NullString
		B *int       `validate:"excluded_with=A"`
		C int        `validate:"excluded_unless=B 1"`
		D *int       `validate:"omitempty,required_with=A"`
		E *time.Time `validate:"required_without_all=A B"`
	}](`a: - ; "a"`, "b: - ; 0 ; 1", "c: - ; 1", "d: - ; 0", "e: - ; "+past))
	t.Run("dive", sameVerdicts[struct {
		List  []string   `validate:"max=2,unique,dive,required,max=2"`
		Grid  [][]*int   `validate:"dive,min=1,dive,gtfield=N"`
		Items []lineItem `validate:"unique=Name,dive"`
		N     int
	}](`list: [] ; ["a","a"] ; ["","abc"] ; ["a","b",""]`, "grid: [] ; [[]] ; [[1,2],[0]]", "n: -1 ; 1",
		`items: [] ; [{"name":"a"}] ; [{"name":"ab"},{"name":"ab"}]`))
	t.Run("keys", sameVerdicts[struct {
		M map[string]int `validate:"min=1,dive,keys,alpha,max=2,endkeys,min=1"`
		J map[string]any `validate:"dive,keys,alpha,endkeys,required"`
		B []byte         `validate:"max=2,dive,min=1"`
	}](`m: [] ; [{"key":"a","value":1}] ; [{"key":"1","value":0}] ; [{"key":"abc","value":1}]`,
		`j: {} ; {"a":0} ; {"a":null} ; {"1":1}`, `b: "" ; "AA==" ; "AQ==" ; "AQEB"`))
	t.Run("alternatives", sameVerdicts[struct {
		A string  `validate:"len=0|email,max=6"`
		B *string `validate:"omitempty,ip|hexcolor"`
	}](`a: "" ; "a" ; "a@b.co" ; "ab@b.co"`, `b: - ; "" ; "::1" ; "#fff"`))
	t.Run("aliases", sameVerdicts[struct {
		A *int
		S string  `validate:"short"`
		M *string `validate:"maybe"`
		W *int    `validate:"with_a"`
		C string  `validate:"omitempty,iscolor"`
	}]("a: - ; 1", "s: "+texts, `m: - ; "a" ; "ab"`, "w: - ; 0", `c: - ; "x"`))
	t.Run("times", sameVerdicts[struct {
		Start time.Time     `validate:"required,lt"`
		End   *time.Time    `validate:"omitempty,gtfield=Start"`
		Empty time.Time     `validate:"omitempty,gt"`
		Wait  time.Duration `validate:"min=1s,max=1h"`
	}]("start: "+times, "end: - ; "+times, "empty: - ; "+times, `wait: "1ms" ; "1m" ; "2h"`))
	t.Run("text", sameVerdicts[struct {
		ID uuid.UUID `validate:"required,uuid4"`
	}](`id: "00000000-0000-0000-0000-000000000000" ; "0b5e3c1a-7f64-4d29-9c80-52a1e6d4f7b3" ; "0b5e3c1a-7f64-1d29-9c80-52a1e6d4f7b3"`))
	t.Run("sql.Null", sameVerdicts[struct {
		S sql.NullString `validate:"omitempty,max=2"`
		N sql.NullInt64  `validate:"required,min=2"`
	}]("s: - ; "+texts, "n: 1 ; 2"))
	t.Run("structs", sameVerdicts[struct {
		Plain    span
		Required span  `validate:"required"`
		Pointer  *span `validate:"omitempty"`
	}]("plain: "+spans, "required: "+spans, "pointer: - ; "+spans))
	t.Run("structs in part", sameVerdicts[struct {
		Only  span `validate:"structonly"`
		None  span `validate:"nostructlevel"`
		Empty span `validate:"omitempty"`
		Never span `validate:"-"`
	}]("only: "+spans, "none: "+spans, "empty: - ; "+spans, `never: {"from":11,"to":10}`))
	t.Run("the arguments' own rule", sameVerdicts[span]("from: 0 ; 11", "to: 0 ; 10"))
	t.Run("embedded", sameVerdicts[struct {
		Pad string
		span
		*lineItem
	}](`pad: ""`, "from: 0 ; 11", "to: 0 ; 10", `name: - ; "a" ; "ab"`))
	t.Run("rules in a map", sameVerdicts[struct{ *foreign }]("name: - ; "+texts, "at: - ; "+past+" ; "+future))
	t.Run("unions", sameVerdicts[struct {
		One  payment   `validate:"required"`
		Many []payment `validate:"dive"`
	}](`one: {"$case":"cash"} ; {"$case":"card","value":{"number":"1"}} ; {"$case":"card","value":{"number":"1234"}}`,
		`many: [] ; [{"$case":"card","value":{"number":""}}]`))
	t.Run("json", sameVerdicts[struct {
		V any `validate:"required"`
		W any `validate:"omitempty,min=2"`
	}](`v: null ; 0 ; "" ; {}`, `w: - ; null ; "a" ; [1,2]`))
	t.Run("custom rules", sameVerdicts[struct {
		A int   `validate:"even"`
		B []int `validate:"dive,above_a"`
	}]("a: 1 ; 2", "b: [] ; [2] ; [3]"))
}
