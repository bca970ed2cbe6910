// Package recipes holds the code of docs/recipes.md. Each file is one recipe, to be copied.
package recipes
