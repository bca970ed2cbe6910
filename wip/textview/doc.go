// Package textview prints Objects and Interfaces as the signatures that people
// and AI agents read. Signatures are for display and are never parsed. They
// show summaries, and no details, refs or validators.
//
// All that it prints is safe for a terminal, whatever the Host sent. [Escape]
// and [JSON] do the same for a Host's other text.
package textview
