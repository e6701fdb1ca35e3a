package teach

// This file says what the window's terms mean, and finds them in a text.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An Entry explains one term.
type Entry struct {
	Term, Meaning string
	// also is a regular expression for other ways to write it.
	also string
}

// Glossary lists the entries in alphabetical order.
func Glossary() []Entry {
	return slices.SortedFunc(slices.Values(entries), func(a, b Entry) int {
		return cmp.Compare(strings.ToLower(a.Term), strings.ToLower(b.Term))
	})
}

// A Use is a place in a text where a term occurs, in bytes.
type Use struct {
	Entry
	From, To int
}

// glossaryPattern has a group for each entry.
var glossaryPattern = sync.OnceValue(func() *regexp.Regexp {
	var groups []string
	for _, e := range entries {
		groups = append(groups, "("+strings.TrimSuffix(regexp.QuoteMeta(e.Term)+"|"+e.also, "|")+")")
	}
	all := regexp.MustCompile(`(?i)\b(?:` + strings.Join(groups, "|") + `)s?\b`)
	all.Longest()
	return all
})

// Uses finds the terms in a text, in order.
func Uses(text string) []Use {
	var uses []Use
	for _, at := range glossaryPattern().FindAllStringSubmatchIndex(text, -1) {
		group := slices.IndexFunc(at[2:], func(start int) bool { return start >= 0 }) / 2
		uses = append(uses, Use{entries[group], at[0], at[1]})
	}
	return uses
}

// TermsIn lists the entries for the terms of a text, each once, in the order in which they come.
func TermsIn(text string) []Entry {
	var found []Entry
	for _, use := range Uses(text) {
		if !slices.Contains(found, use.Entry) {
			found = append(found, use.Entry)
		}
	}
	return found
}

// SearchGlossary lists the entries that a query names, then those whose term holds it, and then those whose meaning does.
func SearchGlossary(query string) []Entry {
	found, query := TermsIn(query), strings.ToLower(strings.TrimSpace(query))
	for _, part := range []func(Entry) string{func(e Entry) string { return e.Term }, func(e Entry) string { return e.Meaning }} {
		for _, e := range Glossary() {
			if strings.Contains(strings.ToLower(part(e)), query) && !slices.Contains(found, e) {
				found = append(found, e)
			}
		}
	}
	return found
}
