// Package explorer serves an admin page for any Host, at <endpoint>/explorer: it
// shows Objects as data and tables, and operations as forms. The page is a client
// like any other: it holds no data and uses only the three routes beside it, so
// it can be served outside the service's authentication.
//
// All its files are embedded. Its Content-Security-Policy allows no other origin,
// no inline script or style, no framing and no making of markup from strings.
// The comment at the top of page/app.js describes its code.
package explorer
