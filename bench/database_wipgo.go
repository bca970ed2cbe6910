package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// querierKey is the context's key for what a visit sends its queries to.
type querierKey struct{}

func querierOf(ctx context.Context) querier { return ctx.Value(querierKey{}).(querier) }

// transact runs a read with no transaction, since it is one statement.
func (s *store) transact(ctx context.Context, write bool, visit func(context.Context) error) error {
	if !write {
		return visit(context.WithValue(ctx, querierKey{}, s.pool))
	}
	return s.write(ctx, func(tx pgx.Tx) error { return visit(context.WithValue(ctx, querierKey{}, tx)) })
}

// A recordTable is the parent of the rows' Objects.
type recordTable struct{}

// A recordObject has a row's operations.
type recordObject struct{ row *storedRecord }

func (o recordObject) Get() Record { return o.row.Record }

func (o recordObject) Edit(ctx context.Context, d Draft) (Record, error) {
	err := o.row.edit(ctx, querierOf(ctx), d)
	return o.row.Record, err
}

func (o recordObject) EditWithoutReload(ctx context.Context, d Draft) (Record, error) {
	tree.SkipReload(ctx)
	return o.Edit(ctx, d)
}

func databaseHost(s *store) *wiphost.Host {
	find := func(ctx context.Context, _ recordTable, id int) (*storedRecord, error) {
		return findRecord(ctx, querierOf(ctx), id)
	}
	describe := func(r *storedRecord) (recordObject, tree.Row[int]) {
		return recordObject{r}, tree.Row[int]{Key: r.ID, Identity: strconv.Itoa(r.ID), Version: strconv.FormatInt(r.version, 10)}
	}
	host := wiphost.New()
	iface := host.Register(servicePath, "record", recordObject{}, registry.ReadOnly("Get"))
	host.Mount(servicePath, recordTable{}, tree.Transact(s.transact), tree.Rows(nil, find, describe), tree.For[recordObject](iface))
	host.Use(middleware.Validate())
	return host
}

// wipgoRowClient observes a row, and returns its client.
func wipgoRowClient(serverURL string, id int, editOperation string) rowClient {
	object := observeRemote(serverURL, wip.Path(servicePath).Child(strconv.Itoa(id)))
	return rowClient{
		get: func() (Record, error) { return callRemote[Record](object, "get", nil) },
		edit: func(d Draft) (Record, error) {
			edited, err := callRemote[Record](object, editOperation, d)
			if err != nil && wip.CodeOf(err) == wip.CodeValidatorMismatch {
				err = fmt.Errorf("%w: %w", errOutdated, err)
			}
			return edited, err
		},
	}
}
