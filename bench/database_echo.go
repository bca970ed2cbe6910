package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/go-playground/validator/v10"
	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"
)

// databaseByHand serves the rows as a REST service would, with ETag and If-Match.
func databaseByHand(s *store) *echo.Echo {
	rules := validator.New()
	e := echo.New()
	e.GET("/records/:id", func(c echo.Context) error {
		row, err := requestedRow(c, s.pool)
		if err != nil {
			return err
		}
		return respondWithRow(c, row)
	})
	e.PUT("/records/:id", func(c echo.Context) error {
		var draft Draft
		if err := bindValid(c, rules, &draft); err != nil {
			return err
		}
		ctx := c.Request().Context()
		var row *storedRecord
		err := s.write(ctx, func(tx pgx.Tx) (err error) {
			row, err = requestedRow(c, tx)
			if err != nil {
				return err
			}
			if c.Request().Header.Get("If-Match") != row.etag() {
				return echo.ErrPreconditionFailed
			}
			return row.edit(ctx, tx, draft)
		})
		if err != nil {
			return err
		}
		return respondWithRow(c, row)
	})
	return e
}

func requestedRow(c echo.Context, db querier) (*storedRecord, error) {
	id, err := strconv.Atoi(c.Param("id"))
	if err != nil {
		return nil, echo.ErrNotFound
	}
	row, err := findRecord(c.Request().Context(), db, id)
	if err == nil && row == nil {
		return nil, echo.ErrNotFound
	}
	return row, err
}

func respondWithRow(c echo.Context, row *storedRecord) error {
	c.Response().Header().Set("ETag", row.etag())
	return c.JSON(http.StatusOK, row.Record)
}

func (r *storedRecord) etag() string { return `"` + strconv.FormatInt(r.version, 10) + `"` }

// restRowClient reads a row, and returns its client.
func restRowClient(serverURL string, id int) rowClient {
	row := &restRow{url: serverURL + "/records/" + strconv.Itoa(id)}
	must(row.get())
	return rowClient{get: row.get, edit: row.edit}
}

// A restRow is a client written by hand, which remembers the last ETag.
type restRow struct{ url, etag string }

func (r *restRow) get() (Record, error) {
	request, err := http.NewRequest(http.MethodGet, r.url, nil)
	if err != nil {
		return Record{}, err
	}
	return r.send(request)
}

func (r *restRow) edit(d Draft) (Record, error) {
	body, err := json.Marshal(d)
	if err != nil {
		return Record{}, err
	}
	request, err := http.NewRequest(http.MethodPut, r.url, bytes.NewReader(body))
	if err != nil {
		return Record{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("If-Match", r.etag)
	return r.send(request)
}

func (r *restRow) send(request *http.Request) (record Record, err error) {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return record, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return record, err
	}
	if response.StatusCode == http.StatusPreconditionFailed {
		return record, fmt.Errorf("%w: %s", errOutdated, answer)
	}
	if err := statusError(response.StatusCode, answer); err != nil {
		return record, err
	}
	r.etag = response.Header.Get("ETag")
	err = json.Unmarshal(answer, &record)
	return record, err
}
