package recipes

import (
	"time"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A Profile is edited one field at a time.
type Profile struct {
	Bio      string
	Birthday *time.Time
}

// ProfileEdit says what becomes of each field.
type ProfileEdit struct {
	Bio      wip.Patch[string] `validate:"max=200"`
	Birthday wip.Patch[time.Time]
}

// Edit changes the fields that the caller names.
func (p *Profile) Edit(edit ProfileEdit) {
	edit.Bio.Apply(&p.Bio)
	edit.Birthday.ApplyPointer(&p.Birthday)
}

// PartialUpdate publishes a Profile.
func PartialUpdate(profile *Profile) *wiphost.Host {
	host := wiphost.New()
	host.Use(middleware.Validate())
	host.Expose("/profile", profile)
	return host
}
