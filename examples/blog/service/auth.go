package service

import (
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/labstack/echo/v4"
)

type claims struct {
	jwt.RegisteredClaims
	UserID uint `json:"uid"`
}

// Token signs a token that stands for the user for a day.
func Token(secret []byte, user uint) (string, error) {
	c := claims{UserID: user}
	c.ExpiresAt = jwt.NewNumericDate(time.Now().Add(24 * time.Hour))
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(secret)
}

// JWT checks the bearer token and stores its user's ID under "user".
func JWT(secret []byte) echo.MiddlewareFunc {
	key := func(*jwt.Token) (any, error) { return secret, nil }
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			token := strings.TrimPrefix(c.Request().Header.Get(echo.HeaderAuthorization), "Bearer ")
			var cl claims
			if _, err := jwt.ParseWithClaims(token, &cl, key, jwt.WithValidMethods([]string{"HS256"})); err != nil {
				c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
				return echo.ErrUnauthorized
			}
			c.Set("user", cl.UserID)
			return next(c)
		}
	}
}
