package service

import (
	"context"
	"errors"
)

// The errors that a Store and a Service return.
var (
	ErrNotFound  = errors.New("not found")
	ErrForbidden = errors.New("only the author may do that")
)

// Store keeps the rows. It returns copies, with their Author loaded.
// A Save creates the row if its ID is zero, and sets ID and the times.
type Store interface {
	SaveUser(ctx context.Context, u *User) error
	Articles(ctx context.Context, viewer uint) ([]*Article, error)
	Article(ctx context.Context, id uint) (*Article, error)
	SaveArticle(ctx context.Context, a *Article) error
	DeleteArticle(ctx context.Context, id uint) error
	Comments(ctx context.Context, article uint) ([]*Comment, error)
	Comment(ctx context.Context, id uint) (*Comment, error)
	SaveComment(ctx context.Context, c *Comment) error
	DeleteComment(ctx context.Context, id uint) error
}
