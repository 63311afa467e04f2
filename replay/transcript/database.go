package transcript

import (
	"context"
	"database/sql"
	"io"
	"net/url"
	"path/filepath"

	"github.com/valyala/fastjson"
)

const sqliteMagic = "SQLite format 3\x00"

func isDatabase(file io.ReaderAt) bool {
	head := make([]byte, len(sqliteMagic))
	_, err := file.ReadAt(head, 0)
	return err == nil && string(head) == sqliteMagic
}

// toolCalls selects the calls of all sessions, subagents' too, in the order in
// which they were made. Their output stays in the database.
const toolCalls = `
SELECT part.rowid, part.session_id, coalesce(session.directory, ''),
	CASE WHEN json_valid(part.data) THEN json_remove(part.data, '$.state.output', '$.state.metadata') ELSE '' END
FROM part LEFT JOIN session ON session.id = part.session_id
WHERE CASE WHEN json_valid(part.data) THEN part.data ->> '$.tool' = 'bash' ELSE 1 END
ORDER BY part.time_created, part.id`

// readDatabase reads opencode's history, also while opencode writes to it. A
// command's line is its row in the table "part". The program must have
// registered a driver called "sqlite".
func (r *Reader) readDatabase(ctx context.Context, name string) {
	r.Counts.Files++
	s := &stream{Reader: r, place: Place{name, 1}, trying: &opencode}
	if err := s.readRows(ctx); err != nil && ctx.Err() == nil {
		s.unread("an SQLite database that cannot be read as opencode's: " + err.Error())
	}
}

func (s *stream) readRows(ctx context.Context) error {
	path, err := identity(s.place.File)
	if err != nil {
		return err
	}
	// Without a log beside it the file is whole. Read as immutable, it gets no
	// new files beside it, and may lie in a folder that cannot be written.
	options := "mode=ro&_pragma=busy_timeout(5000)"
	if _, err := filepath.EvalSymlinks(path + "-wal"); err != nil {
		options += "&immutable=1"
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, toolCalls)
	if err != nil {
		return err
	}
	defer rows.Close()
	var parser fastjson.Parser
	for rows.Next() {
		var data sql.RawBytes
		if err := rows.Scan(&s.place.Line, &s.session, &s.dir, &data); err != nil {
			return err
		}
		if part, err := parser.ParseBytes(data); err != nil {
			s.unread(whyDamaged)
		} else {
			readOpencode(s, part)
		}
	}
	return rows.Err()
}
