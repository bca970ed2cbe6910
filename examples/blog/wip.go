package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/examples/blog/service"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type articles struct{ s *service.Service }

// WIPVersion is constant, so that concurrent creates do not refuse each other.
func (articles) WIPVersion(context.Context) (string, error) { return "", nil }

func (l articles) Create(ctx context.Context, r service.ArticleRequest) (wip.Path, error) {
	created, err := l.s.CreateArticle(ctx, user(ctx), r)
	if err != nil {
		return "", err
	}
	return tree.Path(ctx).Child(fmt.Sprint(created.ID)), nil
}

type article struct {
	s   *service.Service
	row *service.Article
}

func (a article) Get() *service.Article            { return a.row }
func (a article) Delete(ctx context.Context) error { return a.s.DeleteArticle(ctx, user(ctx), a.row) }

func (a article) Edit(ctx context.Context, r service.ArticleRequest) error {
	return a.s.EditArticle(ctx, user(ctx), a.row, r)
}

func (a article) Comment(ctx context.Context, r service.CommentRequest) (wip.Path, error) {
	created, err := a.s.CreateComment(ctx, user(ctx), a.row, r)
	if err != nil {
		return "", err
	}
	return tree.Path(ctx).Child(fmt.Sprint(created.ID)), nil
}

type comment struct {
	s   *service.Service
	row *service.Comment
}

func (c comment) Get() *service.Comment            { return c.row }
func (c comment) Delete(ctx context.Context) error { return c.s.DeleteComment(ctx, user(ctx), c.row) }

func (c comment) Edit(ctx context.Context, r service.CommentRequest) error {
	return c.s.EditComment(ctx, user(ctx), c.row, r)
}

func user(ctx context.Context) uint { id, _ := tree.Caller[uint](ctx); return id }

func row(m service.Model, description string) tree.Row[uint] {
	identity, version := fmt.Sprint(m.ID, m.CreatedAt.UnixNano()), fmt.Sprint(m.UpdatedAt.UnixNano())
	return tree.Row[uint]{Key: m.ID, Identity: identity, Version: version, Description: description}
}

func refusal(err error) error {
	switch {
	case errors.Is(err, service.ErrNotFound):
		return wip.NotFound("no such article or comment")
	case errors.Is(err, service.ErrForbidden):
		return wip.PermissionDenied("only the author may do that")
	}
	return nil
}

func newHost(s *service.Service) *wiphost.Host {
	caller := wiphost.Caller(func(c echo.Context) any { return c.Get("user") })
	host := wiphost.New(caller, wiphost.MapErrors(refusal), wiphost.Declare(
		registry.Convert(func(_ context.Context, u *service.User) (string, error) { return u.Name, nil }, nil),
		registry.For[service.Article](registry.OmitFields("Comments")),
		registry.For[service.Comment](registry.OmitFields("Article")),
	))
	onList := host.Register("/articles", "articles", articles{})
	onArticle := host.Register("/articles", "article", article{}, registry.ReadOnly("Get"))
	onComment := host.Register("/articles", "comment", comment{}, registry.ReadOnly("Get"))
	host.Mount("/articles", articles{s}, onList, tree.LockPerObject(), tree.For[article](onArticle), tree.For[comment](onComment),
		tree.Rows(
			func(ctx context.Context, _ articles) ([]*service.Article, error) { return s.Articles(ctx, user(ctx)) },
			func(ctx context.Context, _ articles, id uint) (*service.Article, error) {
				return s.Article(ctx, user(ctx), id)
			},
			func(a *service.Article) (article, tree.Row[uint]) { return article{s, a}, row(a.Model, a.Title) }),
		tree.Rows(
			func(ctx context.Context, a article) ([]*service.Comment, error) { return s.Comments(ctx, a.row) },
			func(ctx context.Context, a article, id uint) (*service.Comment, error) {
				return s.Comment(ctx, a.row, id)
			},
			func(c *service.Comment) (comment, tree.Row[uint]) { return comment{s, c}, row(c.Model, c.Body) }),
	)
	host.Use(middleware.ValidateWith(service.Validate),
		middleware.RequireValidator(onArticle, "edit"), middleware.RequireValidator(onComment, "edit"))
	return host
}
