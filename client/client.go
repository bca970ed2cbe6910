package client

import (
	"context"
	"slices"

	"github.com/wipgo/wipgo/wip"
)

// A Client is one caller's view of one Worldspace. It is safe for concurrent
// use. Callers who may see different things must not share one, since they
// would share its cache.
type Client struct {
	host  strictHost
	cache *cache
}

// Open returns a Client of the Host at an endpoint such as
// "http://localhost:8080/wip". It sends nothing yet, and needs no closing.
func Open(endpoint string, opts ...Option) (*Client, error) {
	var all options
	for _, opt := range opts {
		opt.collect(&all)
	}
	host, err := HTTP(endpoint, all.http...)
	if err != nil {
		return nil, err
	}
	return New(host, all.cache...), nil
}

// New returns a Client of any Host, such as one in the same process. Its
// answers are checked like those that come over HTTP.
func New(host wip.Host, opts ...CacheOption) *Client {
	c := &Client{host: strict(host), cache: newCache()}
	for _, opt := range opts {
		opt(c.cache)
	}
	return c
}

// Observe asks the Host for the Object that is at path now, with its indexable
// children down to depth. It changes no Object that was returned before.
func (c *Client) Observe(ctx context.Context, path wip.Path, depth uint32) (*Object, error) {
	o, err := c.observe(ctx, path, depth)
	if err != nil {
		return nil, err
	}
	return newObject(c, path, o), nil
}

// Lookup returns the Object at path from the cache, and observes it if it is
// not there or is known to be stale. It has no children. A call on an Object
// that has changed since it was cached is refused, and the next Lookup then
// observes it. So does the next Lookup after a write.
func (c *Client) Lookup(ctx context.Context, path wip.Path) (*Object, error) {
	if object, ok := c.cache.object(path); ok {
		return newObject(c, path, wip.Observation{Object: object}), nil
	}
	return c.Observe(ctx, path, 0)
}

// Restore returns the Object that was seen at path, from what [Object.Seen]
// gave, and asks the Host nothing. It lets a program keep what its user saw,
// such as between showing a form and saving it.
func (c *Client) Restore(path wip.Path, seen wip.Object) *Object {
	seen.Interfaces = slices.Clone(seen.Interfaces)
	return &Object{client: c, path: path, seen: seen, fromCall: seen.Validator.Present}
}

func (c *Client) observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	asked := c.cache.now()
	o, err := c.host.Observe(ctx, path, depth)
	if err != nil {
		if wip.CodeOf(err) == wip.CodeNotFound {
			c.cache.notFound(path)
		}
		return o, err
	}
	if err := c.cache.observed(path, &o, asked); err != nil {
		return o, &InvalidResponseError{wip.RouteObserve, err}
	}
	return o, nil
}

// An Interface is a fetched Interface, ready to check values. It is shared and
// must not be changed.
type Interface struct {
	wip.Interface
	Schema *wip.Schema
}

// FetchInterface asks the Host for an Interface as it is now, and caches it.
func (c *Client) FetchInterface(ctx context.Context, ref wip.Reference) (*Interface, error) {
	fetched, err := c.host.FetchInterface(ctx, ref)
	if err != nil {
		if wip.CodeOf(err) == wip.CodeInterfaceNotFound {
			c.cache.interfaceNotFound(ref)
		}
		return nil, err
	}
	iface := &Interface{fetched, wip.NewSchema(fetched.Descriptor)}
	if err := c.cache.fetched(iface); err != nil {
		return nil, &InvalidResponseError{wip.RouteFetchInterface, err}
	}
	return iface, nil
}
