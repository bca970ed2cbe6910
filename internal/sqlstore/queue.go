package sqlstore

import (
	"database/sql"
	"runtime"
	"sync"
	"weak"

	"github.com/wipgo/wipgo/internal/guard"
)

// queues has the Queue of each database, and keeps none of them alive.
var queues sync.Map // weak.Pointer[sql.DB] to *guard.Queue

// QueueOf returns the Queue that all Guards of db share, since they share its
// connections. It is as large as db's pool, if that has a limit.
func QueueOf(db *sql.DB) *guard.Queue {
	size := db.Stats().MaxOpenConnections
	if size <= 0 {
		size = guard.DefaultTransactions
	}
	key := weak.Make(db)
	queue, known := queues.LoadOrStore(key, guard.NewQueue(size))
	if !known {
		runtime.AddCleanup(db, func(key weak.Pointer[sql.DB]) { queues.Delete(key) }, key)
	}
	return queue.(*guard.Queue)
}
