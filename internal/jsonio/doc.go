// Package jsonio holds the wire's rules for single JSON values, on top of
// jsontext: what an integer, a number, base64, a closed object and a union
// are. The envelopes, the Descriptor walk and the reflected codecs all read
// and write through it, so they cannot disagree.
package jsonio
