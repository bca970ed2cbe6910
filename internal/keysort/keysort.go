// Package keysort puts the entries of a map in order, for results and for listings.
package keysort

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// ByText returns items in the order of their texts.
func ByText[T any](items []T, text func(*T) string) []T {
	if len(items) < 2 {
		return items
	}
	// Keys often begin alike, so the rank is the eight bytes after what all share.
	shared := text(&items[0])
	for i := range items {
		t, n := text(&items[i]), 0
		for n < min(len(t), len(shared)) && t[n] == shared[n] {
			n++
		}
		shared = shared[:n]
	}
	return ByRank(items, func(item *T) uint64 {
		var first [8]byte
		copy(first[:], text(item)[len(shared):])
		return binary.BigEndian.Uint64(first[:])
	}, func(a, b *T) int { return strings.Compare(text(a), text(b)) })
}

// ByRank returns items by rank, and by tie, which may be nil, where ranks are
// equal. It sorts plain numbers, each a rank's leading bits over an index, which
// is several times faster than sorting with a function.
func ByRank[T any](items []T, rank func(*T) uint64, tie func(a, b *T) int) []T {
	if len(items) < 2 {
		return items
	}
	order, first, differing := make([]uint64, len(items)), rank(&items[0]), uint64(0)
	for i := range items {
		order[i] = rank(&items[i])
		differing |= order[i] ^ first
	}
	index, alike := uint64(1)<<bits.Len(uint(len(items)))-1, bits.LeadingZeros64(differing)
	for i := range order {
		order[i] = order[i]<<alike&^index | uint64(i)
	}
	slices.Sort(order)
	for start, end := 0, 1; start < len(order); start, end = end, end+1 {
		for end < len(order) && order[end]&^index == order[start]&^index {
			end++
		}
		if end-start > 1 {
			slices.SortFunc(order[start:end], func(x, y uint64) int {
				a, b := &items[x&index], &items[y&index]
				if by := cmp.Compare(rank(a), rank(b)); by != 0 || tie == nil {
					return by
				}
				return tie(a, b)
			})
		}
	}
	sorted := make([]T, len(items))
	for i, at := range order {
		sorted[i] = items[at&index]
	}
	return sorted
}
