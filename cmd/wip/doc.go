// Command wip looks at, calls and checks any WIP Host from a terminal.
//
//	wip tree [PATH] [--depth N]
//	wip inspect PATH
//	wip call PATH OPERATION [name=value...] [--args JSON]
//	wip check [--calls]
//
// Run "wip help" for every command, with examples.
package main
