package wiphost_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/logtest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

func TestWhatAMethodDoesDecidesTheFailure(t *testing.T) {
	const unknown = "operation_outcome_unknown"
	noRows := wiphost.MapErrors(func(err error) error {
		if errors.Is(err, sql.ErrNoRows) {
			return wip.NotFound("no such row")
		}
		return nil
	})
	failing := func(err error) func(context.Context) (any, error) { return stuntReturning(nil, err) }
	for name, c := range map[string]struct {
		run             func(context.Context) (any, error)
		readOnly, other string
	}{
		"not found":              {failing(wip.NotFound("x")), "not_found", "not_found"},
		"invalid arguments":      {failing(wip.InvalidArguments("x")), "invalid_arguments", "invalid_arguments"},
		"a mismatch":             {failing(wip.ValidatorMismatch("x")), "validator_mismatch", "validator_mismatch"},
		"a limit":                {failing(wip.ResourceLimitExceeded("x")), "resource_limit_exceeded", "resource_limit_exceeded"},
		"a wrapped refusal":      {failing(fmt.Errorf("hunter2: %w", wip.PermissionDenied("x"))), "permission_denied", "permission_denied"},
		"a mapped error":         {failing(fmt.Errorf("hunter2: %w", sql.ErrNoRows)), "not_found", "not_found"},
		"a fault with no effect": {failing(wip.NoEffect(errors.New("hunter2"))), "internal", "internal"},
		"another route's code":   {failing(&wip.Refusal{Code: wip.CodeInterfaceNotFound, Message: "hunter2"}), "internal", "internal"},
		"any other error":        {failing(errors.New("hunter2")), "internal", unknown},
		"another Host's failure": {failing(&wip.Failure{Code: wip.CodeNotFound, Message: "hunter2"}), "internal", unknown},
		"a forbidden value":      {stuntReturning(math.NaN(), nil), "internal", unknown},
		"a panic":                {func(context.Context) (any, error) { panic("hunter2") }, "internal", unknown},
		"a panic with a refusal": {func(context.Context) (any, error) { panic(wip.NotFound("hunter2")) }, "internal", unknown},
	} {
		t.Run(name, func(t *testing.T) {
			site := serveOnEcho(t, stuntHost(c.run, noRows))
			read, write := site.perform("read", nil), site.perform("write", nil)
			assert.Equal(t, []string{c.readOnly, c.other}, []string{read.code(), write.code()})
			assert.NotContains(t, read.body+write.body, "hunter2")
		})
	}
}

func TestADomainFailureIsACaseOfTheResult(t *testing.T) {
	errSoldOut, host := errors.New("sold out"), wiphost.New()
	host.Mount("/a", stunt{func(ctx context.Context) (any, error) {
		if wiphost.Header(ctx).Get("Stock") == "" {
			return nil, fmt.Errorf("shelf 3: %w", errSoldOut)
		}
		return "tea", nil
	}}, host.Register("/", "stunt", stunt{}, registry.Fails("Write", "sold_out", errSoldOut)))
	site := serveOnEcho(t, host)
	assert.Contains(t, site.perform("write", nil).body, `"result":{"$case":"sold_out"}`)
	assert.Contains(t, site.perform("write", map[string]string{"Stock": "1"}).body, `"result":{"$case":"ok","value":"tea"}`)
}

func TestAnUndeclaredErrorIsInTheLogAndNotInTheResponse(t *testing.T) {
	var log logtest.Log
	leak := stuntReturning(nil, errors.New("password=hunter2"))
	reply := serveOnEcho(t, stuntHost(leak, log.Option())).perform("write", nil)
	assert.NotContains(t, reply.body, "hunter2")
	id := regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`).FindString(reply.body)
	require.NotEmpty(t, id)
	assert.Regexp(t, `stunt.Write.*`+id+`.*password=hunter2`, log.String())

	assert.Contains(t, serveOnEcho(t, stuntHost(leak, wiphost.RevealErrors())).perform("write", nil).body, "password=hunter2")
}

func TestAMappingThatPanicsPromisesNothing(t *testing.T) {
	site := serveOnEcho(t, stuntHost(stuntReturning(nil, sql.ErrNoRows), wiphost.MapErrors(func(error) error { panic("boom") })))
	assert.Equal(t, "internal", site.perform("read", nil).code())
	assert.Equal(t, "operation_outcome_unknown", site.perform("write", nil).code())
}

type rowless struct{}

func (rowless) WIPChild(context.Context, string) (any, error) { return nil, sql.ErrNoRows }

func TestAMappedErrorOfALookupIsAnAbsentObject(t *testing.T) {
	host := wiphost.New(wiphost.MapErrors(func(error) error { return wip.NotFound("no row in table users") }))
	host.Mount("/rows", rowless{}, tree.NoGuard())
	assert.Equal(t, serveOnEcho(t, wiphost.New()).observe("/rows/1").body, serveOnEcho(t, host).observe("/rows/1").body)
}

func performInProcess(t *testing.T, host *wiphost.Host, operation string) error {
	view, err := host.As(nil)
	require.NoError(t, err)
	_, err = view.CallOperation(t.Context(), wip.Call{
		Path: "/a", Interface: wip.Reference{Scope: "/", Name: "stunt"}, Operation: operation, Arguments: []byte("{}"),
	})
	return err
}

func TestAFailuresMessageIsBounded(t *testing.T) {
	var failure *wip.Failure
	require.ErrorAs(t, performInProcess(t, stuntHost(stuntReturning(nil, wip.InvalidArguments("%s", strings.Repeat("庭", 9000)))), "write"), &failure)
	assert.True(t, utf8.ValidString(failure.Message))
	assert.InDelta(t, 2500, utf8.RuneCountInString(failure.Message), 4096-2500)
}

func TestPastTheTimeLimitOnlyAReadPromisesNoEffect(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host := stuntHost(func(ctx context.Context) (any, error) { <-ctx.Done(); return nil, ctx.Err() })
		assert.ErrorContains(t, performInProcess(t, host, "read"), "resource_limit_exceeded: the request took longer than the time limit of 30s")
		assert.ErrorContains(t, performInProcess(t, host, "write"), "operation_outcome_unknown")
	})
}

func TestAMethodThatOverrunsIsLoggedByNameAndAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log logtest.Log
		host := stuntHost(func(context.Context) (any, error) { time.Sleep(time.Minute); return 1, nil }, log.Option())
		require.NoError(t, performInProcess(t, host, "write"))
		assert.Regexp(t, `past the time limit.*stunt.Write`, log.String())
	})
}
