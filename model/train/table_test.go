package train

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestEveryFieldHasARowOfItsStoredName(t *testing.T) {
	inherited := func(f reflect.StructField) bool { return f.Name == "KeepsSplit" || f.Name == "SplitSeed" } // nobody chooses them
	fields := slices.DeleteFunc(reflect.VisibleFields(reflect.TypeFor[Settings]()), inherited)
	if len(fields) != len(table) {
		t.Errorf("there are %d fields and %d rows", len(fields), len(table))
	}
	for _, f := range fields {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		row, err := Lookup(strings.ReplaceAll(key, "_", "-"))
		must(t, err)
		text := row.ToNumber(row.Max).Value
		switch {
		case row.Size:
			text += "x" + text
		case row.Choices != nil:
			text = row.Choices[1]
		}
		var s Settings
		must(t, row.Set(&s, text))
		if reflect.ValueOf(s).FieldByIndex(f.Index).IsZero() {
			t.Errorf("%s does not set %s", row.Name, f.Name)
		}
	}
}

func TestSlidersStayInRange(t *testing.T) {
	for _, s := range table {
		if slider := s.Slider; slider != (Slider{}) && (slider.Min < s.Min || slider.Max > s.Max || slider.Log && slider.Min == 0) {
			t.Errorf("%s takes %s, and its slider is %+v", s.Name, s.Takes, slider)
		}
	}
}
