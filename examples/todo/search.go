package main

import (
	"encoding/hex"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Searching for text must not read every title. So each todo is stored with
// terms, which the database indexes: every run of up to three characters of its
// title, and its state. A search asks the index for the todos that have the
// right terms, and then checks that each really contains the text.
//
// What fold and termsOf return is stored, so changing either takes a migration.

const termLength = 3

// fold removes the differences that a search ignores: case, width, and how an
// accent is encoded. It is done here because the databases disagree about them.
func fold(text string) string {
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text)))
}

// termsOf returns a todo's terms, with spaces between them.
func termsOf(folded string, done, private bool) string {
	terms := stateTerms(&done, !private)
	runes := []rune(folded)
	for start := range runes {
		for end := start + 1; end <= min(start+termLength, len(runes)); end++ {
			terms = append(terms, term(runes[start:end]))
		}
	}
	return joinTerms(terms)
}

// termsToFind returns terms that every matching todo has.
func termsToFind(folded string, done *bool, public bool) string {
	terms := stateTerms(done, public)
	runes := []rune(folded)
	for start := 0; start < len(runes); start += termLength {
		end := min(start+termLength, len(runes))
		terms = append(terms, term(runes[max(end-termLength, 0):end]))
	}
	return joinTerms(terms)
}

// stateTerms lets the index filter by state too. A nil done stands for either.
func stateTerms(done *bool, public bool) (terms []string) {
	if public {
		terms = append(terms, "public")
	}
	if done != nil && *done {
		terms = append(terms, "done")
	} else if done != nil {
		terms = append(terms, "open")
	}
	return terms
}

// term is in hexadecimal, so that no character means anything to an index.
func term(run []rune) string { return hex.EncodeToString([]byte(string(run))) }

func joinTerms(terms []string) string {
	slices.Sort(terms)
	return strings.Join(slices.Compact(terms), " ")
}
