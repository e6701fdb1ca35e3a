package teach

import (
	"slices"
	"testing"

	"kronoscope/model/train"
)

func TestTheLongestTermIsFoundInAnyCaseAndNumber(t *testing.T) {
	var got []string
	for _, e := range TermsIn("Weight decay shrinks the weights of two Hidden units; it generates no free energy, and decay is its name.") {
		got = append(got, e.Term)
	}
	if want := []string{"Weight decay", "Weight", "Hidden layer", "Free energy"}; !slices.Equal(got, want) {
		t.Errorf("found %q", got)
	}
}

func TestEveryTermFindsItsOwnEntryFirst(t *testing.T) {
	for _, e := range Glossary() {
		if found := SearchGlossary(e.Term); found[0] != e {
			t.Errorf("%s finds %s", e.Term, found[0].Term)
		}
	}
}

func TestEveryKnobLeadsToAnEntry(t *testing.T) {
	for _, s := range train.Table() {
		if s.Name != "model" && TermsIn(s.Label+". "+s.Help) == nil {
			t.Errorf("%s has none", s.Label)
		}
	}
}
