// Package gen writes wip_gen.go, the file that tells reflection what only a
// package's source knows: comments, the names of parameters and results, and
// the constants of enums. The file holds ordinary registry options. Whether a
// type can be published is not decided here, but when a Host is set up.
//
// The output depends only on files that every platform builds, and never on
// the previous output. Packages are therefore type-checked from those files
// alone, and type errors are expected.
package gen
