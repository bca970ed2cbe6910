package service

import (
	"context"
	"errors"
	"net/http"

	"github.com/go-playground/validator/v10"
	"github.com/go-playground/validator/v10/non-standard/validators"
	"github.com/labstack/echo/v4"
)

// Validate checks requests. It knows the service's own tag, notblank.
var Validate = func() *validator.Validate {
	v := validator.New(validator.WithRequiredStructEnabled())
	if err := v.RegisterValidation("notblank", validators.NotBlank); err != nil {
		panic(err)
	}
	return v
}()

// Routes adds the REST API to g, which must be behind JWT.
func (s *Service) Routes(g *echo.Group) {
	g.GET("/articles", handle(func(r request) (any, error) { return s.Articles(r.ctx, r.user) }))
	g.POST("/articles", handle(func(r request) (any, error) {
		body, err := bind[ArticleRequest](r)
		if err != nil {
			return nil, err
		}
		return s.CreateArticle(r.ctx, r.user, body)
	}))
	g.GET("/articles/:id", s.onArticle(func(_ request, a *Article) (any, error) { return a, nil }))
	g.PUT("/articles/:id", s.onArticle(func(r request, a *Article) (any, error) {
		body, err := bind[ArticleRequest](r)
		if err != nil {
			return nil, err
		}
		return a, s.EditArticle(r.ctx, r.user, a, body)
	}))
	g.DELETE("/articles/:id", s.onArticle(func(r request, a *Article) (any, error) {
		return a, s.DeleteArticle(r.ctx, r.user, a)
	}))
	g.GET("/articles/:id/comments", s.onArticle(func(r request, a *Article) (any, error) {
		return s.Comments(r.ctx, a)
	}))
	g.POST("/articles/:id/comments", s.onArticle(func(r request, a *Article) (any, error) {
		body, err := bind[CommentRequest](r)
		if err != nil {
			return nil, err
		}
		return s.CreateComment(r.ctx, r.user, a, body)
	}))
}

type request struct {
	echo echo.Context
	ctx  context.Context
	user uint
}

func handle(f func(request) (any, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		user, _ := c.Get("user").(uint)
		result, err := f(request{c, c.Request().Context(), user})
		switch {
		case errors.Is(err, ErrNotFound):
			return echo.ErrNotFound
		case errors.Is(err, ErrForbidden):
			return echo.ErrForbidden
		case err != nil:
			return err
		}
		return c.JSON(http.StatusOK, result)
	}
}

func (s *Service) onArticle(f func(request, *Article) (any, error)) echo.HandlerFunc {
	return handle(func(r request) (any, error) {
		var id uint
		if echo.PathParamsBinder(r.echo).MustUint("id", &id).BindError() != nil {
			return nil, ErrNotFound
		}
		a, err := s.Article(r.ctx, r.user, id)
		if err != nil {
			return nil, err
		}
		return f(r, a)
	})
}

func bind[T any](r request) (body T, err error) {
	if err := r.echo.Bind(&body); err != nil {
		return body, err
	}
	if err := Validate.Struct(body); err != nil {
		return body, echo.NewHTTPError(http.StatusBadRequest, err.Error())
	}
	return body, nil
}
