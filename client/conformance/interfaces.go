package conformance

import (
	"bytes"
	"slices"

	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// A listedInterface is an Interface, and the first Object that was seen to list it.
type listedInterface struct {
	wip.Interface
	by visit
}

// interfacesPerObject bounds the fetches as MaxObjects bounds the observations.
const interfacesPerObject = 4

func (c *checker) fetchInterfaces() {
	listed := map[wip.Reference]bool{}
	objects := map[wip.Path]wip.Object{}
	for _, v := range c.visited {
		objects[v.path] = v.object
		for _, ref := range v.object.Interfaces {
			if !listed[ref] && ref.Name != "" && ref.Scope.Check() == nil {
				listed[ref] = true
				c.interfaces = append(c.interfaces, listedInterface{wip.Interface{Reference: ref}, v})
			}
		}
	}
	if limit := interfacesPerObject * max(c.MaxObjects, DefaultMaxObjects); len(c.interfaces) > limit {
		c.skip(RuleInterface, textview.Path(c.Paths[0]), "only %d of %d Interfaces were fetched", limit, len(c.interfaces))
		c.interfaces = c.interfaces[:limit]
	}
	inParallel(len(c.interfaces), func(i int) {
		p := &c.interfaces[i]
		if iface, ok := c.fetch(*p); ok {
			p.Interface = iface
			c.checkScopeRef(*p, objects[p.Reference.Scope].Ref)
		}
	})
	c.interfaces = slices.DeleteFunc(c.interfaces, func(p listedInterface) bool { return p.Descriptor == nil })
}

// fetch returns the Interface as it is now, if that is valid.
func (c *checker) fetch(p listedInterface) (wip.Interface, bool) {
	where := textview.Reference(p.Reference)
	iface, err := c.host.FetchInterface(c.ctx, p.Reference)
	switch {
	case wip.CodeOf(err) == wip.CodeInterfaceNotFound:
		if now, _ := c.host.Observe(c.ctx, p.by.path, 0); slices.Contains(now.Object.Interfaces, p.Reference) {
			c.breach(RuleInterface, where, "%s lists it, but it cannot be fetched", textview.Path(p.by.path))
		}
	case err != nil:
		c.expect(RuleInterface, where, "fetch", err)
	default:
		if err = wire.CheckInterface(p.Reference, &iface); err != nil {
			c.breach(RuleInterface, where, "the answer to its fetch: %v", err)
		}
	}
	return iface, err == nil
}

// checkScopeRef takes a difference for a breach only if it is still there
// between two fetches that agree, since the scope Object may have been replaced.
func (c *checker) checkScopeRef(p listedInterface, crawled wip.Optional) {
	if !p.ScopeRef.Present || p.ScopeRef == crawled {
		return
	}
	scope, err := c.host.Observe(c.ctx, p.Reference.Scope, 0)
	if err != nil || scope.Object.Ref == p.ScopeRef {
		return
	}
	if again, ok := c.fetch(p); ok && again.ScopeRef == p.ScopeRef {
		c.breach(RuleRef, textview.Reference(p.Reference), "its scope_ref is not the ref of its scope Object")
	}
}

// refetchInterfaces comes last, to give a Descriptor the most time to drift.
func (c *checker) refetchInterfaces() {
	inParallel(len(c.interfaces), func(i int) {
		before := c.interfaces[i]
		now, ok := c.fetch(before)
		if !ok || now.ScopeRef != before.ScopeRef {
			return
		}
		where := textview.Reference(before.Reference)
		changed := !bytes.Equal(before.Descriptor.AppendJSON(nil), now.Descriptor.AppendJSON(nil))
		switch {
		case !before.Validator.Present && now.Validator.Present:
			c.breach(RuleInterface, where, "it gained a validator after having none")
		case changed && !before.Validator.Present:
			c.breach(RuleInterface, where, "its Descriptor changed, though it has no validator")
		case changed && now.Validator == before.Validator:
			c.breach(RuleInterface, where, "its Descriptor changed under the same validator")
		}
	})
}
