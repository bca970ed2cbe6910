// Package typedtest tests the clients that "wip client" writes, and their
// JavaScript runtime, with the real compilers and under Node. .ci/typescript
// installs what they need.
package typedtest
