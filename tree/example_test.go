package tree_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"strconv"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type Board struct {
	Pinned *Task            `wip:"child"`    // /board/pinned
	Open   map[string]*Task `wip:"children"` // /board/KEY
	Done   []*Task          `wip:"child"`    // /board/done/ID
}

type Task struct {
	ID      int
	blocker *Task
}

type BlockArgs struct{ By wip.Path }

func (t *Task) Block(ctx context.Context, args BlockArgs) error {
	blocker, err := tree.Resolve[*Task](ctx, args.By)
	if err != nil {
		return err // invalid_arguments
	}
	t.blocker = blocker
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func printTree(path wip.Path, seen wip.Observation) {
	fmt.Println(path, seen.Object.Interfaces)
	for _, child := range seen.Children {
		printTree(path.Child(child.Object.Name), child)
	}
}

// Tagged fields hold children, and a rule for their type names their Interfaces.
func Example() {
	board := &Board{Pinned: &Task{ID: 1}, Open: map[string]*Task{"paint": {ID: 2}}, Done: []*Task{{ID: 3}}}

	host := wiphost.New()
	task := host.Register("/board", "task", (*Task)(nil))
	host.Mount("/board", board, tree.For[*Task](task), tree.Description("This week's work."))

	printTree("/board", must(must(host.As(nil)).Observe(context.Background(), "/board", 2)))
	// Output:
	// /board []
	// /board/pinned [{/board task}]
	// /board/done []
	// /board/done/3 [{/board task}]
	// /board/paint [{/board task}]
}

func ExampleResolve() {
	ctx, host := context.Background(), wiphost.New()
	board := &Board{Open: map[string]*Task{"paint": {ID: 1}, "sand": {ID: 2}}}
	host.Mount("/board", board, tree.For[*Task](host.Register("/board", "task", (*Task)(nil))))

	paint := must(client.New(must(host.As(nil))).Observe(ctx, "/board/paint", 0))
	fmt.Println(paint.Call(ctx, "block", BlockArgs{By: "/board/sand"}, nil), board.Open["paint"].blocker.ID)
	fmt.Println(paint.Call(ctx, "block", BlockArgs{By: "/board/varnish"}, nil))
	// Output:
	// <nil> 2
	// invalid_arguments: the entry "/board/varnish" is no Object that this operation can use
}

func ExampleMount() {
	host := wiphost.New()
	task := host.Register("/", "task", (*Task)(nil))
	view := must(host.As(nil))

	mount := host.Mount("/tasks/today", &Task{ID: 1}, task)
	if err := mount.Err(); err != nil {
		log.Fatal(err)
	}
	if err := mount.Replace(&Task{ID: 2}, task); err != nil {
		log.Fatal(err)
	}
	mount.Remove()

	_, err := view.Observe(context.Background(), "/tasks", 0)
	fmt.Println(err)
	// Output: not_found: no Object at "/tasks"
}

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
func ExampleSQL() {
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
