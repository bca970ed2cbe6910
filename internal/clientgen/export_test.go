package clientgen

var DecodeSnapshot = decodeSnapshot
