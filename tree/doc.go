// Package tree is the Worldspace: mounts, the children of mounted values, refs
// and validators, the guard around a visit, and what a method's context holds.
// Applications use its optional interfaces, its options for Mount, and
// [Caller], [Path], [Resolve] and [Tx]; [Tree], [Visit] and [Node] are what
// package wiphost drives. It knows nothing of JSON or HTTP.
package tree
