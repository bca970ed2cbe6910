package sqlstore

import (
	"errors"
	"reflect"
	"strings"
)

// This file reads the errors of drivers that have no SQLState method. It imports
// none of them, so it goes by their types' names and fields.

// SQLite's result codes. An extended code has the primary one in its low byte.
const (
	sqlitePrimary           = 0xff
	sqliteBusy              = 5
	sqliteLocked            = 6
	sqliteConstraint        = 19
	sqliteLockedSharedCache = sqliteLocked | 1<<8
)

// The error numbers of MySQL and MariaDB.
const (
	mysqlRecordChanged = 1020 // under MariaDB's innodb_snapshot_isolation
	mysqlLockTimeout   = 1205 // it undoes only the statement
	mysqlDeadlock      = 1213
)

// IsConflict reports whether err is a conflict of SQLite, MySQL or MariaDB.
func IsConflict(err error) bool {
	code := sqliteCode(err)
	switch {
	case code&sqlitePrimary == sqliteBusy, code == sqliteLockedSharedCache:
		return true
	case code == sqliteLocked:
		// Two connections of a shared cache wait for each other. In any other case
		// the connection is in its own way, and would be so again.
		return strings.Contains(err.Error(), "deadlocked")
	}
	return mysqlRolledBack(err) || mysqlNumber(err) == mysqlLockTimeout
}

// mysqlRolledBack reports whether err is a conflict that has ended the transaction.
func mysqlRolledBack(err error) bool {
	number := mysqlNumber(err)
	return number == mysqlDeadlock || number == mysqlRecordChanged
}

// commitRolledBack reports whether a commit's error says that nothing was committed.
func commitRolledBack(err error) bool {
	const pqFailedEarlier = "could not complete operation in a failed transaction"
	// Both of SQLite's drivers roll back after a deferred constraint has refused a commit.
	return sqliteCode(err)&sqlitePrimary == sqliteConstraint || strings.Contains(err.Error(), pqFailedEarlier)
}

// sqliteCode returns the extended result code of an SQLite error, or 0.
func sqliteCode(err error) int64 {
	found := driverError(err, "sqlite.Error")
	if modernc, ok := found.(interface{ Code() int }); ok {
		return int64(modernc.Code())
	}
	mattn := driverError(err, "sqlite3.Error")
	return intField(mattn, "Code") | intField(mattn, "ExtendedCode")
}

// mysqlNumber returns the number of an error of go-sql-driver/mysql, or 0.
func mysqlNumber(err error) int64 { return intField(driverError(err, "mysql.MySQLError"), "Number") }

// driverError is errors.As for a type, or a pointer to one, that is known only by name.
func driverError(err error, typeName string) error {
	for ; err != nil; err = errors.Unwrap(err) {
		if strings.TrimPrefix(reflect.TypeOf(err).String(), "*") == typeName {
			return err
		}
		joined, ok := err.(interface{ Unwrap() []error })
		if !ok {
			continue
		}
		for _, branch := range joined.Unwrap() {
			if found := driverError(branch, typeName); found != nil {
				return found
			}
		}
	}
	return nil
}

// intField returns an integer field of err's struct, or 0 if there is none.
func intField(err error, name string) int64 {
	value := reflect.Indirect(reflect.ValueOf(err))
	if value.Kind() != reflect.Struct {
		return 0
	}
	field := value.FieldByName(name)
	switch {
	case field.CanInt():
		return field.Int()
	case field.CanUint():
		return int64(field.Uint())
	}
	return 0
}
