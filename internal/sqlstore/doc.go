// Package sqlstore adapts database/sql to the Guard for transactions. It is the
// only code that knows database/sql and its drivers.
//
// Its tests need those drivers, so they are in examples/internal/storetest.
package sqlstore
