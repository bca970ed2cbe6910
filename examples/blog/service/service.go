package service

import "context"

// Service holds the rules: who sees a draft, and who may change what.
// Each method takes the ID of the user who acts.
type Service struct{ Store Store }

// Articles lists what is published, and the user's own drafts.
func (s *Service) Articles(ctx context.Context, user uint) ([]*Article, error) {
	return s.Store.Articles(ctx, user)
}

// Article finds one article. Somebody else's draft is not found.
func (s *Service) Article(ctx context.Context, user, id uint) (*Article, error) {
	a, err := s.Store.Article(ctx, id)
	if err == nil && a.Draft && a.AuthorID != user {
		return nil, ErrNotFound
	}
	return a, err
}

// CreateArticle adds an article by the user.
func (s *Service) CreateArticle(ctx context.Context, user uint, r ArticleRequest) (*Article, error) {
	a := &Article{Title: r.Title, Body: r.Body, Draft: r.Draft, AuthorID: user}
	return a, s.Store.SaveArticle(ctx, a)
}

// EditArticle replaces the text of the user's own article.
func (s *Service) EditArticle(ctx context.Context, user uint, a *Article, r ArticleRequest) error {
	if a.AuthorID != user {
		return ErrForbidden
	}
	a.Title, a.Body, a.Draft = r.Title, r.Body, r.Draft
	return s.Store.SaveArticle(ctx, a)
}

// DeleteArticle removes the user's own article.
func (s *Service) DeleteArticle(ctx context.Context, user uint, a *Article) error {
	if a.AuthorID != user {
		return ErrForbidden
	}
	return s.Store.DeleteArticle(ctx, a.ID)
}

// Comments lists an article's comments.
func (s *Service) Comments(ctx context.Context, a *Article) ([]*Comment, error) {
	return s.Store.Comments(ctx, a.ID)
}

// Comment finds one of an article's comments.
func (s *Service) Comment(ctx context.Context, a *Article, id uint) (*Comment, error) {
	c, err := s.Store.Comment(ctx, id)
	if err == nil && c.ArticleID != a.ID {
		return nil, ErrNotFound
	}
	return c, err
}

// CreateComment adds a comment by the user.
func (s *Service) CreateComment(ctx context.Context, user uint, a *Article, r CommentRequest) (*Comment, error) {
	c := &Comment{Body: r.Body, ArticleID: a.ID, AuthorID: user}
	return c, s.Store.SaveComment(ctx, c)
}

// EditComment replaces the text of the user's own comment.
func (s *Service) EditComment(ctx context.Context, user uint, c *Comment, r CommentRequest) error {
	if c.AuthorID != user {
		return ErrForbidden
	}
	c.Body = r.Body
	return s.Store.SaveComment(ctx, c)
}

// DeleteComment removes the user's own comment.
func (s *Service) DeleteComment(ctx context.Context, user uint, c *Comment) error {
	if c.AuthorID != user {
		return ErrForbidden
	}
	return s.Store.DeleteComment(ctx, c.ID)
}
