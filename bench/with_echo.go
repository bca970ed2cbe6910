package main

import (
	"encoding/json"
	"net/http"

	"github.com/go-playground/validator/v10"
	"github.com/labstack/echo/v4"
)

func readJSON[Out any](answer []byte, into *Out) error { return json.Unmarshal(answer, into) }

func byHand[In, Out any](do func(In) Out) echo.HandlerFunc {
	rules := validator.New()
	return func(c echo.Context) error {
		var in In
		if err := c.Bind(&in); err != nil {
			return err
		}
		if err := rules.Struct(&in); err != nil {
			return echo.NewHTTPError(http.StatusUnprocessableEntity, err.Error())
		}
		return c.JSON(http.StatusOK, do(in))
	}
}

func withEcho[In, Out any](j job[In, Out], input In) contestant {
	e := echo.New()
	e.POST("/records", byHand(j.do))
	return entering("Echo by hand", newPoster(e, "/records", must(json.Marshal(input))), j.do(input), readJSON)
}
