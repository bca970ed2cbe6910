// Package docs is the manual. Its tests keep the pages true: Go blocks are
// copies of code that compiles, links lead somewhere, named tests exist, and the
// README's program and transcripts are run.
package docs
