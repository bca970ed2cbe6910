package main

import (
	"net/http"

	"github.com/go-playground/validator/v10"
	"github.com/labstack/echo/v4"
)

const echoName = "Echo by hand"

func withEcho[In, Out any](w workload[In, Out]) contestant {
	e := echo.New()
	e.POST("/records", handlerByHand(w.serve))
	return withJSON(echoName, w, e, "/records")
}

func handlerByHand[In, Out any](serve func(In) Out) echo.HandlerFunc {
	rules := validator.New()
	return func(c echo.Context) error {
		var in In
		if err := bindValid(c, rules, &in); err != nil {
			return err
		}
		return c.JSON(http.StatusOK, serve(in))
	}
}

func bindValid(c echo.Context, rules *validator.Validate, into any) error {
	if err := c.Bind(into); err != nil {
		return err
	}
	if err := rules.Struct(into); err != nil {
		return echo.NewHTTPError(http.StatusUnprocessableEntity, err.Error())
	}
	return nil
}
