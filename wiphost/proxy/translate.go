package proxy

import (
	"slices"

	"github.com/wipgo/wipgo/wip"
)

// A mountPoint is the path here of the upstream's root.
type mountPoint wip.Path

// up returns the upstream's path for one that lies in the mount.
func (m mountPoint) up(path wip.Path) wip.Path {
	switch wip.Path(m) {
	case wip.Root:
		return path
	case path:
		return wip.Root
	}
	return path[len(m):]
}

// down returns the path here for one of the upstream's.
func (m mountPoint) down(path wip.Path) wip.Path {
	switch wip.Root {
	case wip.Path(m):
		return path
	case path:
		return wip.Path(m)
	}
	return wip.Path(m) + path
}

// observation returns o with the scopes that they have here. A Host in the same
// process may keep what it answered, so nothing is changed in place.
func (m mountPoint) observation(o *wip.Observation) wip.Observation {
	if wip.Path(m) == wip.Root {
		return *o
	}
	var theirs, ours []wip.Reference // neighbours mostly list the same
	var translate func(from *wip.Observation) wip.Observation
	translate = func(from *wip.Observation) wip.Observation {
		if !slices.Equal(from.Object.Interfaces, theirs) {
			theirs, ours = from.Object.Interfaces, slices.Clone(from.Object.Interfaces)
			for i := range ours {
				ours[i].Scope = m.down(ours[i].Scope)
			}
		}
		to := wip.Observation{Object: from.Object}
		to.Object.Interfaces = ours
		if from.Children != nil {
			to.Children = make([]wip.Observation, len(from.Children))
			for i := range from.Children {
				to.Children[i] = translate(&from.Children[i])
			}
		}
		return to
	}
	return translate(o)
}
