package storetest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"strconv"

	_ "modernc.org/sqlite"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type Wallets struct{}

func (Wallets) WIPChild(ctx context.Context, name string) (any, error) {
	var w Wallet
	err := tree.Tx(ctx).QueryRowContext(ctx, `SELECT id, version FROM wallet WHERE name = ?`, name).Scan(&w.id, &w.version)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return &w, err
}

type Wallet struct{ id, version int }

func (w *Wallet) WIPIdentity(context.Context) (string, error) { return strconv.Itoa(w.id), nil }
func (w *Wallet) WIPVersion(context.Context) (string, error)  { return strconv.Itoa(w.version), nil }

func (w *Wallet) Deposit(ctx context.Context, cents int) (balance int, err error) {
	err = tree.Tx(ctx).QueryRowContext(ctx,
		`UPDATE wallet SET cents = cents + ?, version = version + 1 WHERE id = ? RETURNING cents`, cents, w.id).Scan(&balance)
	return balance, err
}

// Each visit is one transaction, and each row gives its identity and version.
func Example_wallet() {
	ctx, db := context.Background(), must(sql.Open("sqlite", ":memory:"))
	defer db.Close()
	db.SetMaxOpenConns(1)
	must(db.ExecContext(ctx, `
		CREATE TABLE wallet (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, cents INTEGER, version INTEGER);
		INSERT INTO wallet VALUES (1, 'travel', 0, 0)`))

	host := wiphost.New()
	wallet := host.Register("/wallets", "wallet", (*Wallet)(nil), registry.Params("Deposit", "cents"))
	host.Mount("/wallets", Wallets{}, tree.SQL(db), tree.For[*Wallet](wallet))

	view := must(host.As(nil))
	seen := must(view.Observe(ctx, "/wallets/travel", 0)).Object
	deposit := wip.Call{
		Path: "/wallets/travel", Validator: seen.Validator, Interface: seen.Interfaces[0], Operation: "deposit", Arguments: []byte(`{"cents":250}`),
	}
	fmt.Println(must(view.CallOperation(ctx, deposit)).Value)
	_, err := view.CallOperation(ctx, deposit)
	fmt.Println(err)
	// Output:
	// 250
	// validator_mismatch: the Object at "/wallets/travel" is not as it was observed; observe it again
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
