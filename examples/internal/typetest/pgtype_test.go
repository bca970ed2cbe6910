package typetest

import (
	"testing"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/servetest"
)

func TestPgtypeValuesAreOptional(t *testing.T) {
	type row struct {
		ID   pgtype.UUID
		Text pgtype.Text
	}
	s := servetest.With().Serve(t, servetest.Give(row{Text: pgtype.Text{String: "a", Valid: true}}))
	assert.Equal(t, `{"text":"a"}`, s.Result("give", `{}`))
}
