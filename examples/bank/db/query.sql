-- name: CreateAccount :one
INSERT INTO accounts (owner, balance_cents) VALUES ($1, $2) RETURNING *;

-- name: GetAccount :one
SELECT * FROM accounts WHERE id = $1;

-- name: ListAccounts :many
SELECT * FROM accounts WHERE id > @after ORDER BY id LIMIT @size;

-- name: LockAccounts :many
-- In the order of their ids, so that opposite transfers cannot deadlock.
SELECT * FROM accounts WHERE id = ANY(@ids::bigint[]) ORDER BY id FOR UPDATE;

-- name: AddToBalance :exec
UPDATE accounts SET balance_cents = balance_cents + @cents, revision = revision + 1 WHERE id = @id;

-- name: CreatePayment :one
INSERT INTO payments (from_account_id, to_account_id, cents) VALUES ($1, $2, $3) RETURNING *;

-- name: ListPayments :many
SELECT * FROM payments
WHERE (from_account_id = @account_id OR to_account_id = @account_id) AND id > @after
ORDER BY id LIMIT @size;
