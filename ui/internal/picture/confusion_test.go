package picture

import (
	"slices"
	"testing"
)

func TestACountThatIsTooWideForTheStageIsGivenInThousands(t *testing.T) {
	matrix := Confusion{Classes: []string{"a", "b"}, Counts: []int{923, 7, 5, 1085}}
	var texts []string
	for _, box := range Measure(matrix, Page{Width: 120, Height: 200}, Style{Panel: true, LeastText: 14}).Texts {
		texts = append(texts, box.Text)
	}
	if !slices.Contains(texts, "923") || !slices.Contains(texts, "1k") {
		t.Errorf("the texts are %q", texts)
	}
}
