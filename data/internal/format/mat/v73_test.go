package mat

import (
	"testing"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/array/arraytest"
)

func readV73(file []byte) ([]array.Array, error) { return ReadV73(arraytest.Section(file)) }

func TestVersion73(t *testing.T) { arraytest.Compare(t, "testdata/v73/*.mat", readV73) }

func FuzzReadV73(f *testing.F) { arraytest.Fuzz(f, "testdata/v73/*.mat", readV73) }
