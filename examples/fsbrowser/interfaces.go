package main

import (
	"context"
	"time"

	"github.com/wipgo/wipgo/wip"
)

// Directory lists a directory and searches it.
//
// A directory of over 1,000 entries shows no children when it is observed.
// They still answer at their paths, and list finds them.
type Directory interface {
	// Get shows the directory, as list does.
	Get(ctx context.Context, args PageArgs) (Listing, error)
	// List returns a page of the directory's entries, sorted by name.
	List(ctx context.Context, args PageArgs) (Listing, error)
	// Search returns a page of the entries at any depth whose names match a glob.
	//
	// It does not enter links to directories. A slow search ends its page early,
	// perhaps with no items: go on until there is no next_cursor.
	Search(ctx context.Context, args SearchArgs) (Matches, error)
}

// File reads a file. Its validator changes when any program edits it.
type File interface {
	// Get shows the file: what stat returns, and a piece of its text if it is text.
	Get(ctx context.Context, args TextArgs) (Preview, error)
	// Stat returns the file's size, time of last change and permissions.
	Stat() Status
	// Read returns a range of the file's bytes.
	Read(ctx context.Context, args RangeArgs) (Bytes, error)
	// ReadText returns a range of the file as text, in whole characters.
	//
	// The result is not_text if the range is not valid in the encoding, or has a NUL.
	ReadText(ctx context.Context, args TextArgs) (Text, error)
}

// DirectoryWriter adds files to a directory.
type DirectoryWriter interface {
	// Create makes a new file and returns its entry.
	//
	// If the name is taken, the result is exists and nothing changes.
	Create(ctx context.Context, args CreateArgs) (wip.Path, error)
}

// FileWriter changes a file.
type FileWriter interface {
	// Write replaces the whole content, and changes nothing else about the file.
	//
	// If it cannot keep the owner, permissions, attributes or hard links, it is refused.
	Write(ctx context.Context, args WriteArgs) error
	// Remove deletes the file. Of a symbolic link, it deletes only the link.
	Remove(ctx context.Context) error
}

// PageArgs picks a page.
type PageArgs struct {
	// Limit is the most items to return.
	Limit int `json:"limit" default:"100" validate:"min=1,max=10000"`
	// Cursor is the next_cursor of the page before. Leave it out to start.
	Cursor string `json:"cursor,omitempty"`
}

// SearchArgs says what to search for.
type SearchArgs struct {
	// Pattern is a glob for one name, such as *.go, with *, ?, [a-z] and [!a-z].
	Pattern string `json:"pattern" validate:"min=1,max=1024"`
	PageArgs
}

// Listing is a page of a directory.
type Listing struct {
	// Items are sorted by name.
	Items []Item `json:"items"`
	// NextCursor leads to the next page. The last page has none.
	NextCursor string `json:"next_cursor,omitempty"`
}

// Item is a file or a directory in a listing.
type Item struct {
	// Entry is the path to observe or call.
	Entry wip.Path `json:"entry"`
	// Kind says what it is. A symbolic link counts as what it leads to.
	Kind Kind `json:"kind"`
	// Size is a file's length in bytes, and 0 for a directory.
	Size int64 `json:"size"`
}

// Kind tells files from directories.
type Kind string

const (
	// KindFile is a regular file.
	KindFile Kind = "file"
	// KindDirectory is a directory.
	KindDirectory Kind = "directory"
)

// Matches is a page of a search.
type Matches struct {
	// Items are sorted by name, each directory just before what it holds.
	Items []wip.Path `json:"items"`
	// NextCursor leads to the next page. The last page has none.
	NextCursor string `json:"next_cursor,omitempty"`
}

// Status describes a file.
type Status struct {
	// Size is the length in bytes.
	Size int64 `json:"size"`
	// Modified is when the content last changed.
	Modified time.Time `json:"modified"`
	// Mode is the permissions in octal, such as 0644.
	Mode string `json:"mode"`
}

// RangeArgs picks a range of a file.
type RangeArgs struct {
	// Offset is the number of bytes to skip, such as the last next_offset.
	Offset int64 `json:"offset" default:"0" validate:"min=0"`
	// Length is the most bytes to read.
	Length int `json:"length" default:"65536" validate:"min=1,max=4194304"`
}

// TextArgs picks a range of a text file.
type TextArgs struct {
	RangeArgs
	// Encoding is the file's character encoding, such as utf-16le, windows-1252 or shift_jis.
	Encoding string `json:"encoding" default:"utf-8" validate:"max=40"`
}

// Bytes is a piece of a file.
type Bytes struct {
	// Data is the bytes that were read.
	Data []byte `json:"data"`
	// NextOffset is where the next piece starts. The last piece has none.
	NextOffset int64 `json:"next_offset,omitempty"`
}

// Text is a piece of a text file.
type Text struct {
	// Text is as it is on disk, line ends and byte order mark included.
	Text string `json:"text"`
	// NextOffset is where the next piece starts. The last piece has none.
	NextOffset int64 `json:"next_offset,omitempty"`
}

// NotText says why a range is not text.
type NotText struct {
	// Reason says what was found, and how to read the file.
	Reason string `json:"reason"`
}

func (n NotText) Error() string { return n.Reason }

// Preview shows a file.
type Preview struct {
	Status
	// Text is a piece of the file, as read_text returns it.
	Text *string `json:"text"`
	// NextOffset is where the next piece starts. The last piece has none.
	NextOffset int64 `json:"next_offset,omitempty"`
	// NotText is there in place of text, if the range is not text.
	NotText *NotText `json:"not_text"`
}

// CreateArgs describes a new file.
type CreateArgs struct {
	// Name is the file's name in this directory, without a slash.
	Name string `json:"name"`
	// Data is the content.
	Data []byte `json:"data"`
}

// WriteArgs holds a file's new content.
type WriteArgs struct {
	// Data is the whole new content.
	Data []byte `json:"data"`
}
