package main

import "errors"

// collectionsSection shows whether a call's cost depends on how much lies in or around its Object.
func collectionsSection() error {
	bothSizes := func(row string, prepare func(size int) task) error {
		return compare(row, processorClock, forSizes("item", prepare, 100, 1_000_000)...)
	}
	return errors.Join(
		bothSizes("read of a value with a map", func(size int) task { return callingInventory(size, "read") }),
		bothSizes("write to a value with a map", func(size int) task { return callingInventory(size, "write") }),
		bothSizes("write to a child in a map", func(size int) task { return lendingLast(newMapShelf(size), size) }),
		bothSizes("write to the last child in a slice", func(size int) task { return lendingLast(newSliceShelf(size), size) }),
	)
}

func lendingLast(shelf any, books int) task {
	host, _ := shelfHost(shelf)
	return lending(host, books-1)
}

// An inventory's map is plain data, which its validator has to account for.
type inventory struct{ Stock map[int]int }

func (i *inventory) Read() int { return len(i.Stock) }

func (i *inventory) Write() int {
	i.Stock[0]++
	return len(i.Stock)
}

func callingInventory(size int, operation string) task {
	stock := make(map[int]int, size)
	for item := range size {
		stock[item] = item % 50
	}
	return calling(hostWith(&inventory{stock}), servicePath, operation, noArguments, size)
}
