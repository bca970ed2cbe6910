package main

import (
	"context"
	"errors"

	"github.com/wipgo/wipgo/wip"
)

// List adds, finds and clears todos.
type List interface {
	// Get returns a page of the open todos with their titles, oldest first.
	Get(ctx context.Context, args PageArgs) (Overview, error)
	// Add creates an open todo.
	Add(ctx context.Context, args AddArgs) (Added, error)
	// Query returns a page of the todos that match, oldest first.
	Query(ctx context.Context, args QueryArgs) (Page, error)
	// ClearDone deletes every todo that is done.
	ClearDone(ctx context.Context) (Cleared, error)
}

// Reader reads a todo.
type Reader interface {
	// Get returns the todo's details.
	Get() Details
}

// Writer changes a todo. Every call needs the todo's validator.
type Writer interface {
	// Rename gives the todo another title.
	Rename(ctx context.Context, args RenameArgs) error
	// Delete deletes the todo. Those that depended on it no longer do.
	Delete(ctx context.Context) error
	// Complete marks the todo as done, unless it depends on one that is open.
	Complete(ctx context.Context) error
	// DependOn makes the todo wait for another.
	//
	// A todo that is done cannot come to depend on an open one.
	DependOn(ctx context.Context, args DependOnArgs) error
}

// Priority says how much a todo matters.
type Priority string

const (
	// PriorityLow can wait.
	PriorityLow Priority = "low"
	// PriorityNormal is for most todos.
	PriorityNormal Priority = "normal"
	// PriorityHigh is urgent.
	PriorityHigh Priority = "high"
)

// AddArgs describes a new todo.
type AddArgs struct {
	// Title says what is to be done.
	Title string `json:"title" validate:"required,max=500"`
	// Priority says how much it matters.
	Priority Priority `json:"priority" default:"normal"`
	// Private hides the todo from viewers.
	Private bool `json:"private,omitempty"`
}

// Added tells where a new todo is.
type Added struct {
	// Entry is the new todo.
	Entry wip.Path `json:"entry"`
}

// QueryArgs picks a page of todos.
type QueryArgs struct {
	// Done keeps only the todos that are done, or only the open ones.
	Done *bool `json:"done"`
	// Text keeps only the todos whose title contains it, whatever the case.
	Text string `json:"text,omitempty" validate:"max=500"`
	PageArgs
}

// PageArgs picks a page.
type PageArgs struct {
	// Limit is the most todos that the page may hold.
	Limit int `json:"limit" default:"50" validate:"min=1,max=1000"`
	// Cursor is the next_cursor of the page before.
	Cursor string `json:"cursor,omitempty"`
}

// Page is a part of a query's answer.
type Page struct {
	// Items are the todos, oldest first.
	Items []wip.Path `json:"items"`
	// NextCursor leads to the next page, and is absent from the last.
	NextCursor string `json:"next_cursor,omitempty"`
}

// Overview is a page of what is left to do.
type Overview struct {
	// Open lists the todos that are not done, oldest first.
	Open []Summary `json:"open"`
	// NextCursor leads to the next page, and is absent from the last.
	NextCursor string `json:"next_cursor,omitempty"`
}

// Summary is a todo in an overview.
type Summary struct {
	// Entry is the todo.
	Entry wip.Path `json:"entry"`
	// Title says what is to be done.
	Title string `json:"title"`
	// Priority says how much it matters.
	Priority Priority `json:"priority"`
}

// Cleared tells what clearing did.
type Cleared struct {
	// Removed counts the todos that were deleted.
	Removed int64 `json:"removed"`
}

// Details is all that there is to know of a todo.
type Details struct {
	// ID is the todo's lasting name under /todos.
	ID string `json:"id"`
	// Title says what is to be done.
	Title string `json:"title"`
	// Done is true once the todo has been completed.
	Done bool `json:"done"`
	// Priority says how much it matters.
	Priority Priority `json:"priority"`
	// Private is true if only editors see the todo.
	Private bool `json:"private"`
	// DependsOn lists the todos that must be done first, oldest first.
	DependsOn []wip.Path `json:"depends_on"`
}

// RenameArgs gives a new title.
type RenameArgs struct {
	// Title says what is to be done.
	Title string `json:"title" validate:"required,max=500"`
}

// DependOnArgs names a dependency.
type DependOnArgs struct {
	// Todo is the one that must be done first.
	Todo wip.Path `json:"todo"`
}

// OpenDependencies says why a todo cannot be completed yet.
type OpenDependencies struct {
	// Open lists the todos that must be done first, oldest first.
	Open []wip.Path `json:"open"`
}

func (OpenDependencies) Error() string { return "the todo has open dependencies" }

var (
	errNoSuchTodo = errors.New("no such todo")
	errCycle      = errors.New("the todo would depend on itself")
)
