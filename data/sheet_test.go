package data

import (
	"image"
	"image/color"
	"testing"
)

func TestASheetHasARowForEachClass(t *testing.T) {
	set, err := NewSet(Size{1, 2}, []float32{0, 1, 1, 0, 1, 1}, []int{1, 0, 1}, []string{"a", "b"})
	if err != nil {
		t.Fatal(err)
	}
	sheet := set.Sheet() // of thumbnails that are 24 high and 48 wide, 2 apart
	if size := sheet.Bounds().Size(); size != image.Pt(102, 54) {
		t.Fatalf("it is %v", size)
	}
	for at, want := range map[image.Point]uint8{{2, 2}: 255, {49, 25}: 0, {2, 28}: 0, {26, 28}: 255, {52, 28}: 255} {
		if got := sheet.At(at.X, at.Y); got != (color.RGBA{want, want, want, 255}) {
			t.Errorf("%v is %v", at, got)
		}
	}
}
