package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/examples/bank/bankpb"
	"github.com/wipgo/wipgo/examples/bank/db"
	"github.com/wipgo/wipgo/examples/bank/service"
	"github.com/wipgo/wipgo/examples/internal/pgtest"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

type args = map[string]any

// A replica is the whole program, on sockets and with a pool of its own.
type replica struct {
	t        *testing.T
	endpoint string
	grpc     bankpb.BankClient
}

func start(t *testing.T, database, token string) *replica {
	ctx, stop := context.WithCancel(context.Background())
	printed, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		err := run(ctx, options{database: database, addr: "127.0.0.1:0", grpcAddr: "127.0.0.1:0", token: token}, out)
		out.CloseWithError(err)
		ended <- err
	}()
	t.Cleanup(func() { stop(); assert.NoError(t, <-ended) })
	var explorer, grpcAddr, export string
	_, err := fmt.Fscanf(bufio.NewReader(printed), "Explorer: %s\ngRPC: %s\nexport %s\n", &explorer, &grpcAddr, &export)
	require.NoError(t, err)
	conn, err := grpc.NewClient(grpcAddr, grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return &replica{t, strings.TrimPrefix(export, "WIP_ENDPOINT="), bankpb.NewBankClient(conn)}
}

func (r *replica) client(options ...client.Option) *client.Client {
	c, err := client.Open(r.endpoint, options...)
	require.NoError(r.t, err)
	return c
}

func (r *replica) observe(path wip.Path, options ...client.Option) *client.Object {
	object, err := r.client(options...).Observe(r.t.Context(), path, 0)
	require.NoError(r.t, err)
	return object
}

// openTwo opens the account 1 with 100 cents, and the account 2 with none.
func (r *replica) openTwo(options ...client.Option) {
	for _, account := range []args{{"owner": "Al", "balance_cents": "100"}, {"owner": "Bo"}} {
		require.NoError(r.t, r.observe("/accounts", options...).Call(r.t.Context(), "create_account", account, nil))
	}
}

func (r *replica) balance(id int64) int64 {
	account, err := r.grpc.GetAccount(r.t.Context(), &bankpb.GetAccountRequest{AccountId: id})
	require.NoError(r.t, err)
	return account.BalanceCents
}

func TestOfTwoTransfersWithOneValidatorOnTwoReplicasOneWins(t *testing.T) {
	database := pgtest.Empty(t)
	replicas := []*replica{start(t, database, ""), start(t, database, "")}
	replicas[0].openTwo()
	const rounds = 30
	for range rounds {
		var codes [2]wip.Code
		var calls sync.WaitGroup
		for i, account := range []*client.Object{replicas[0].observe("/accounts/1"), replicas[1].observe("/accounts/1")} {
			calls.Go(func() {
				codes[i] = wip.CodeOf(account.Call(t.Context(), "transfer", args{"to_account_id": "2", "cents": "1"}, nil))
			})
		}
		calls.Wait()
		require.ElementsMatch(t, []wip.Code{"", wip.CodeValidatorMismatch}, codes)
	}
	assert.EqualValues(t, 100-rounds, replicas[1].balance(1))
	assert.EqualValues(t, rounds, replicas[1].balance(2))
}

func TestWhatOneReplicaShowedHoldsOnAnother(t *testing.T) {
	database := pgtest.Empty(t)
	replicas := []*replica{start(t, database, ""), start(t, database, "")}
	var requests atomic.Int32
	balancer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		target, _ := url.Parse(replicas[requests.Add(1)%2].endpoint)
		r.SetURL(target)
	}})
	defer balancer.Close()
	both := &replica{t: t, endpoint: balancer.URL}
	both.openTwo()
	accounts, account := both.observe("/accounts"), both.observe("/accounts/1")
	for range 2 {
		require.NoError(t, account.Call(t.Context(), "transfer", args{"to_account_id": "2", "cents": "5"}, nil))
	}
	for range 2 {
		require.NoError(t, accounts.Call(t.Context(), "create_account", args{"owner": "Cy"}, nil))
	}
	assert.EqualValues(t, 10, replicas[0].balance(2))
}

func TestTransfersThatWaitForALockedAccountLeaveConnectionsForOthers(t *testing.T) {
	database := pgtest.Empty(t)
	bank := start(t, database+"&pool_max_conns=4", "")
	bank.openTwo()
	other, err := pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	var transfers sync.WaitGroup
	defer transfers.Wait()
	defer other.Close(t.Context()) // which frees the account
	_, err = other.Exec(t.Context(), "BEGIN; SELECT FROM accounts WHERE id = 1 FOR UPDATE")
	require.NoError(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	c := bank.client()
	for range 16 {
		account, err := c.Observe(ctx, "/accounts/1", 0)
		require.NoError(t, err, "the waiting transfers have taken the whole pool")
		transfers.Go(func() { _ = account.Call(ctx, "transfer", args{"to_account_id": "2", "cents": "1"}, nil) })
	}
}

func TestATransferOverGRPCOutdatesAValidator(t *testing.T) {
	r := start(t, pgtest.Empty(t), "")
	r.openTwo()
	account := r.observe("/accounts/1")
	_, err := r.grpc.Transfer(t.Context(), &bankpb.TransferRequest{FromAccountId: 1, ToAccountId: 2, Cents: 5})
	require.NoError(t, err)
	assert.Equal(t, wip.CodeValidatorMismatch, wip.CodeOf(account.Call(t.Context(), "transfer", args{"to_account_id": "2", "cents": "5"}, nil)))
}

func TestTheServicesOwnRulesAndFailuresApply(t *testing.T) {
	r := start(t, pgtest.Empty(t), "")
	r.openTwo()
	account := r.observe("/accounts/1")
	transfer := func(to, cents string) error {
		return account.Call(t.Context(), "transfer", args{"to_account_id": to, "cents": cents}, nil)
	}
	for want, err := range map[string]error{
		"cents: ": transfer("2", "-500"),
		"a transfer needs two different accounts": transfer("1", "5"),
		"there is no account 9":                   transfer("9", "5"),
	} {
		assert.Equal(t, wip.CodeInvalidArguments, wip.CodeOf(err), want)
		assert.ErrorContains(t, err, want)
	}
	failure, ok := errors.AsType[*client.DomainFailure](transfer("2", "101"))
	require.True(t, ok)
	assert.Equal(t, "insufficient_funds", failure.Case)

	var shown struct{ BalanceCents string }
	require.NoError(t, account.Call(t.Context(), "get", nil, &shown))
	assert.Equal(t, "100", shown.BalanceCents)
}

func TestPaymentsComeInPages(t *testing.T) {
	r := start(t, pgtest.Empty(t), "")
	r.openTwo()
	account := r.observe("/accounts/1")
	for _, cents := range []string{"1", "2", "3", "4"} {
		require.NoError(t, account.Call(t.Context(), "transfer", args{"to_account_id": "2", "cents": cents}, nil))
	}
	var pages []string
	for token := new(""); token != nil; {
		var page struct {
			Payments      []struct{ Cents string }
			NextPageToken *string
		}
		require.NoError(t, account.Call(t.Context(), "list_payments", args{"page_size": 2, "page_token": *token}, &page))
		pages, token = append(pages, fmt.Sprint(page.Payments)), page.NextPageToken
	}
	assert.Equal(t, []string{"[{1} {2}]", "[{3} {4}]"}, pages)
}

func TestWithoutTheTokenThereIsNothingToSeeOrDo(t *testing.T) {
	r := start(t, pgtest.Empty(t), "s3cret")
	r.openTwo(client.Header("Authorization", "Bearer s3cret"))
	assert.Equal(t, wip.CodePermissionDenied, wip.CodeOf(r.observe("/accounts").Call(t.Context(), "list_accounts", nil, nil)))
	_, err := r.client().Observe(t.Context(), "/accounts/1", 0)
	assert.Equal(t, wip.CodeNotFound, wip.CodeOf(err))
	accounts, err := r.client().Observe(t.Context(), "/accounts", 1)
	require.NoError(t, err)
	assert.Empty(t, accounts.Children())
}

func TestTheHostConformsAndKeepsItsSignatures(t *testing.T) {
	database := pgtest.Empty(t)
	start(t, database, "").openTwo()
	store, err := db.Open(t.Context(), database)
	require.NoError(t, err)
	defer store.Close()
	handler, err := routes(newHost(&service.Server{Store: store}, service.Interceptors("s3cret")...))
	require.NoError(t, err)
	wiptest.CheckHandler(t, handler, "/wip", http.Header{"Authorization": {"Bearer s3cret"}})
	wiptest.Signatures(t, newHost(&service.Server{Store: store}, service.Interceptors("")...), nil, "testdata/signatures.txt")
}
