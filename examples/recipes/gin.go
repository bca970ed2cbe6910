package recipes

import (
	"context"
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/gin-gonic/gin/binding"
	"github.com/go-playground/validator/v10"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/explorer"
)

type tipJar struct{}

type tipRequest struct {
	Cents int `json:"cents" binding:"required,gt=0"`
}

func (tipJar) Tip(ctx context.Context, _ tipRequest) string {
	user, _ := tree.Caller[string](ctx)
	return "Thank you, " + user
}

type userKey struct{}

// Gin adds a Host to a gin service, behind the service's own authentication.
func Gin(router *gin.Engine, authenticate gin.HandlerFunc) error {
	host := wiphost.New(wiphost.RequestCaller(func(r *http.Request) any { return r.Context().Value(userKey{}) }))
	host.Use(middleware.ValidateWith(binding.Validator.Engine().(*validator.Validate)))
	host.Mount("/tips", tipJar{}, host.Register("/tips", "tips", tipJar{}))
	handler, err := host.Handler()
	if err != nil {
		return err
	}
	router.Any("/wip/v1/*route", authenticate, func(c *gin.Context) {
		ctx := context.WithValue(c.Request.Context(), userKey{}, c.MustGet(gin.AuthUserKey))
		handler.ServeHTTP(c.Writer, c.Request.WithContext(ctx))
	})
	router.GET("/wip/explorer/*file", gin.WrapH(explorer.Handler()))
	return nil
}
