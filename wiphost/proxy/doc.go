// Package proxy mounts another Host's Worldspace in this one:
//
//	host.Mount("/todo", proxy.New("http://todo.internal/wip"))
//
// Paths, scopes and typed entries are translated both ways; strings and json
// never are. The mounting Host's policies apply to the other's Objects, and a
// caller's validators still guard them. Nothing of the caller goes upstream
// unless an [Option] sends it.
package proxy
