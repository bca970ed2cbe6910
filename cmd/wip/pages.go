package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/internal/browse"
)

// joinPages returns all the pages as one result, or the first that is not "ok".
func (c *callCommand) joinPages(cmd *cobra.Command, first *browse.Result) (*browse.Result, error) {
	progress := c.progress(cmd)
	defer progress.clear()
	var pages []*browse.Result
	for page, err := range first.Pages(cmd.Context()) {
		if err != nil || page.Case != "ok" {
			return page, err
		}
		pages = append(pages, page)
		progress.show("%d pages", len(pages))
	}
	return browse.Join(pages)
}

// save writes the content of all the pieces to file. It returns the last piece,
// or the first that is not "ok", in which case the file is left as it was.
func (c *callCommand) save(cmd *cobra.Command, first *browse.Result, file *outputFile) (*browse.Result, error) {
	progress := c.progress(cmd)
	defer progress.clear()
	last, size, anyContent := first, 0, false
	for piece, err := range first.Pages(cmd.Context()) {
		if err != nil || piece.Case != "ok" {
			return piece, err
		}
		content, err := piece.Content()
		if err == nil {
			_, err = file.Write(content)
		}
		if err != nil {
			return piece, err
		}
		last, size = piece, size+len(content)
		anyContent = anyContent || content != nil
		progress.show("%d KiB", size>>10)
	}
	if !anyContent {
		return last, errors.New("the result leaves out its text or bytes, so there is nothing to save")
	}
	return last, file.commit()
}

func (c *callCommand) printTable(cmd *cobra.Command, session *browse.Session, result *browse.Result) error {
	ctx, entries, progress := cmd.Context(), result.Entries(), c.progress(cmd)
	var rows []browse.Row
	failures := 0
	for row := range session.Then(ctx, entries, c.then) {
		if ctx.Err() != nil {
			break
		}
		if row.Failed() {
			failures++
		}
		rows = append(rows, row)
		progress.show("%d of %d entries", len(rows), len(entries))
	}
	progress.clear()
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, row := range rows {
		session.Shown(row.Result)
	}

	table := browse.NewTable(rows, result.Rest(), func(row browse.Row) string { return c.redact(row.Err.Error()) })
	var err error
	if c.json {
		err = printRawJSON(cmd.OutOrStdout(), table.JSON())
	} else {
		_, err = io.WriteString(cmd.OutOrStdout(), table.Text())
	}
	if err == nil && failures > 0 {
		return fmt.Errorf("%s failed on %d of %s", c.then, failures, countOf(len(rows), "entry", "entries"))
	}
	return err
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}

// A progressLine rewrites one line of a terminal, at most ten times a second. So
// a quick command shows none.
type progressLine struct {
	terminal io.Writer // nil if there is none
	last     time.Time
	width    int
}

func (c *callCommand) progress(cmd *cobra.Command) *progressLine {
	p := &progressLine{last: time.Now()}
	if isTerminal(cmd.ErrOrStderr()) {
		p.terminal = cmd.ErrOrStderr()
	}
	return p
}

func (p *progressLine) show(format string, args ...any) {
	if p.terminal == nil || time.Since(p.last) < 100*time.Millisecond {
		return
	}
	p.last = time.Now()
	p.width, _ = fmt.Fprintf(p.terminal, "\r"+format, args...) // counts only grow, so it covers the line before
}

func (p *progressLine) clear() {
	if p.width > 0 {
		_, _ = fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
	}
}
