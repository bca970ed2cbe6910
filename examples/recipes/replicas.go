package recipes

import (
	"os"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wipgo/wipgo/wiphost"
)

// Replica is one of several Hosts on a database. With one secret, their refs and validators agree.
func Replica(pool *pgxpool.Pool, options ...wiphost.Option) *wiphost.Host {
	secret := wiphost.Secret([]byte(os.Getenv("WIP_SECRET")))
	return SQLC(pool, append(options, secret)...)
}
