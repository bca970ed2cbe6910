package main

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/examples/internal/pgtest"
	"github.com/wipgo/wipgo/wip"
)

// The dumps never change. Whatever the schema has become, they must open.
func TestAVersion1DatabaseOpens(t *testing.T) {
	const (
		milk   = todos + "/11111111-1111-4111-8111-111111111111"
		gift   = todos + "/22222222-2222-4222-8222-222222222222"
		cake   = todos + "/33333333-3333-4333-8333-333333333333"
		cursor = "727a142f891cb1d91a263fca691ba4d2" // after gift
	)
	for _, b := range backends {
		t.Run(b.name, func(t *testing.T) {
			source := b.empty(t)
			dump, err := os.ReadFile(filepath.Join("testdata", "v1-"+b.name+".sql"))
			require.NoError(t, err)
			execute(t, direct(t, source), string(dump))

			r := start(t, source)
			assert.Equal(t, Details{milk.Name(), "Öl", true, PriorityLow, false, []wip.Path{}}, r.editor.get(milk))
			assert.Equal(t, Details{gift.Name(), "Gift", false, PriorityHigh, true, []wip.Path{}}, r.editor.get(gift))
			assert.Equal(t, []wip.Path{milk, gift}, r.editor.get(cake).DependsOn)
			assert.Equal(t, []wip.Path{milk}, r.viewer.get(cake).DependsOn)
			assert.Equal(t, []wip.Path{milk}, r.viewer.query(args{"text": "öL", "done": true}).Items)
			assert.Equal(t, []wip.Path{cake}, r.editor.query(args{"text": "cake", "done": false}).Items)

			added := r.editor.add("new")
			r.editor.do(gift, "delete", nil)
			assert.Equal(t, "ok", caseOf(t, r.editor.do(cake, "complete", nil)))
			assert.Equal(t, []wip.Path{cake, added}, r.editor.query(args{"cursor": cursor}).Items)
		})
	}
}

func TestMigrationsRunInOrderAndAllOrNone(t *testing.T) {
	require.Len(t, postgresDialect.migrations, len(sqliteDialect.migrations))
	eachDatabase(t, func(t *testing.T, source string) {
		r := start(t, source)
		r.editor.add("a")
		with := func(more ...string) *database {
			d := *r.db.dialect
			d.migrations = append(d.migrations[:len(d.migrations):len(d.migrations)], more...)
			return &database{DB: r.db.DB, dialect: &d}
		}
		const column = `ALTER TABLE todos ADD COLUMN due text`
		require.ErrorContains(t, with(column, `not SQL`).migrate(t.Context()), "migrating to schema version")
		r.editor.add("b")

		newer := with(column, `UPDATE todos SET due = 'soon'`)
		require.NoError(t, newer.migrate(t.Context()))
		assert.Equal(t, r.db.secret, newer.secret)
		assert.Equal(t, 2, count(t, r.db.DB, `todos WHERE due = 'soon'`))

		captureLog(t)
		assert.Equal(t, wip.CodeInternal, codeOf(r.editor.try(todos, "add", args{"title": "c"})), "the older replica stops writing")
		assert.Equal(t, http.StatusServiceUnavailable, health(t, r))
	})
}

func filesIn(t *testing.T, dir string) map[string][]byte {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
	}
	return files
}

const newerSchema = `CREATE TABLE todo_service (version integer); INSERT INTO todo_service VALUES (1000)`

func TestARefusedFileStaysAsItWas(t *testing.T) {
	for _, tc := range []struct{ name, sql, want string }{
		{"newer", newerSchema, "schema version 1000"},
		{"newer, in WAL mode", `PRAGMA journal_mode = wal;` + newerSchema, "schema version 1000"},
		{"another program's", `CREATE TABLE todos (text)`, "another program"},
		{"not a database", "", "not a database"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			path := emptySQLite(t)
			if tc.sql == "" {
				require.NoError(t, os.WriteFile(path, []byte("Buy milk\nWalk the dog\n"), 0o600))
			} else {
				db := direct(t, path)
				execute(t, db, tc.sql)
				require.NoError(t, db.Close())
			}
			before := filesIn(t, filepath.Dir(path))
			_, err := openDatabase(t.Context(), path)
			assert.ErrorContains(t, err, tc.want)
			assert.Equal(t, before, filesIn(t, filepath.Dir(path)))
		})
	}
}

func TestANewerFileLeftByACrashStaysAsItWas(t *testing.T) {
	live, crashed := emptySQLite(t), emptySQLite(t)
	execute(t, direct(t, live), `PRAGMA journal_mode = wal;`+newerSchema)
	before := map[string][]byte{}
	for _, suffix := range []string{"", "-wal"} {
		content, err := os.ReadFile(live + suffix)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(crashed+suffix, content, 0o600))
		before["todo.db"+suffix] = content
	}
	_, err := openDatabase(t.Context(), crashed)
	assert.ErrorContains(t, err, "schema version 1000")
	after := filesIn(t, filepath.Dir(crashed))
	delete(after, "todo.db-shm") // an index of the log, which every reader rebuilds
	assert.Equal(t, before, after)
}

func TestARefusedPostgreSQLSchemaStaysAsItWas(t *testing.T) {
	for setUp, want := range map[string]string{newerSchema: "schema version 1000", `CREATE TABLE todos (title text)`: `"todos" already exists`} {
		source := pgtest.Empty(t)
		db := direct(t, source)
		execute(t, db, setUp)
		_, err := openDatabase(t.Context(), source)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, 1, count(t, db, `pg_tables WHERE schemaname = current_schema()`))
		if setUp == newerSchema {
			assert.Equal(t, 1, count(t, db, `todo_service WHERE version = 1000`))
		}
	}
}

func TestAFileIsMadeUnderExactlyItsName(t *testing.T) {
	names := []string{"my todos.db", "a#b.db", "100%.db", "%41.db", "やること.db", "it's&a=b;.db"}
	if runtime.GOOS != "windows" {
		names = append(names, "a?mode=memory", "my:a.db")
	}
	for _, name := range names {
		t.Chdir(t.TempDir())
		db, err := openDatabase(t.Context(), name)
		require.NoError(t, err)
		require.NoError(t, db.Close())
		files := filesIn(t, ".")
		assert.Len(t, files, 1, name)
		assert.NotEmpty(t, files[name], name)
	}
}

func TestAnUnusableSourceIsExplainedWithoutItsPassword(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	refusing := newRelay(t, "postgres://todo:hunter2@unused/todo")
	refusing.fail()
	u, err := url.Parse(refusing.source)
	require.NoError(t, err)
	for source, want := range map[string]string{
		"":                               "-db must be",
		":memory:":                       "-db must be",
		dir:                              "is a directory",
		filepath.Join("missing", "a.db"): "missing",
		"user=todo password=hunter2":     "-db must be",
		"host=db dbname=todo":            "-db must be",
		"file:todo.db":                   "-db must be",
		"sqlite:todo.db":                 "-db must be",
		`"todo.db"`:                      "has quotes around it",

		refusing.source: "failed to connect",
		"mysql://todo:hunter2@" + u.Host + "/todo":                   "-db must be",
		"postgres:/todo:hunter2@" + u.Host + "/todo":                 "-db must be",
		"postgres://todo:hunter2%zz@" + u.Host + "/todo":             "percent-encode",
		"postgres://todo:a@hunter2@" + u.Host + "/todo":              "percent-encode",
		"postgres://" + u.Host + "/hunter2@" + u.Host + "/todo":      "percent-encode",
		"postgres://" + u.Host + "/todo?password=hunter2&sslmode=on": "check the options",
	} {
		_, err := openDatabase(t.Context(), source)
		require.ErrorContains(t, err, want, source)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	assert.Empty(t, filesIn(t, dir))
}

func TestAFileThatCannotBeWrittenIsRefusedAtTheStart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "todo.db")
	db, err := openDatabase(t.Context(), path+"\r\n")
	require.NoError(t, err)
	require.NoError(t, db.Close())
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	file[18] = 3 // SQLite's write version; unlike a file's mode, it binds root too
	require.NoError(t, os.WriteFile(path, file, 0o600))
	_, err = openDatabase(t.Context(), path)
	assert.ErrorContains(t, err, "readonly")
}
