-- A database of schema version 1. Never edit this: such databases must always open.
CREATE TABLE todo_service (id INTEGER PRIMARY KEY CHECK (id = 1), version INTEGER NOT NULL, secret TEXT NOT NULL);
CREATE TABLE todos (
	seq      INTEGER PRIMARY KEY AUTOINCREMENT,
	id       TEXT NOT NULL UNIQUE,
	revision INTEGER NOT NULL DEFAULT 1,
	done     BOOLEAN NOT NULL DEFAULT false,
	private  BOOLEAN NOT NULL,
	priority TEXT NOT NULL,
	title    TEXT NOT NULL,
	folded   TEXT NOT NULL,
	terms    TEXT NOT NULL
);
CREATE INDEX todos_done ON todos (done);
CREATE INDEX todos_private ON todos (private);
CREATE INDEX todos_private_done ON todos (private, done);
CREATE TABLE todo_dependencies (
	todo       INTEGER NOT NULL REFERENCES todos ON DELETE CASCADE,
	dependency INTEGER NOT NULL REFERENCES todos ON DELETE CASCADE,
	PRIMARY KEY (todo, dependency)
) WITHOUT ROWID;
CREATE INDEX todo_dependents ON todo_dependencies (dependency);
CREATE VIRTUAL TABLE todo_terms USING fts5 (terms, content=todos, content_rowid=seq, tokenize=ascii, detail=none, columnsize=0);
-- With small pages, a search skips through a common term instead of reading it.
INSERT INTO todo_terms (todo_terms, rank) VALUES ('pgsz', 128);
INSERT INTO todo_terms (todo_terms, rank) VALUES ('automerge', 2);
CREATE TRIGGER todos_insert AFTER INSERT ON todos BEGIN
	INSERT INTO todo_terms (rowid, terms) VALUES (new.seq, new.terms);
END;
CREATE TRIGGER todos_update AFTER UPDATE OF terms ON todos WHEN new.terms <> old.terms BEGIN
	INSERT INTO todo_terms (todo_terms, rowid, terms) VALUES ('delete', old.seq, old.terms);
	INSERT INTO todo_terms (rowid, terms) VALUES (new.seq, new.terms);
END;
CREATE TRIGGER todos_delete AFTER DELETE ON todos BEGIN
	INSERT INTO todo_terms (todo_terms, rowid, terms) VALUES ('delete', old.seq, old.terms);
END;

INSERT INTO todo_service VALUES (1, 1, 'FIXEDSECRETOFTHEVERSION1DB');
INSERT INTO todos (id, revision, done, private, priority, title, folded, terms) VALUES
	('11111111-1111-4111-8111-111111111111', 2, true, false, 'low', 'Öl', 'öl', '6c c3b6 c3b66c done public'),
	('22222222-2222-4222-8222-222222222222', 1, false, true, 'high', 'Gift', 'gift', '66 6674 67 6769 676966 69 6966 696674 74 open'),
	('33333333-3333-4333-8333-333333333333', 3, false, false, 'normal', 'Cake', 'cake', '61 616b 616b65 63 6361 63616b 65 6b 6b65 open public');
INSERT INTO todo_dependencies VALUES (3, 1), (3, 2);
