package metric

import (
	"context"

	"kronoscope/data"
)

// Nearest returns, for each of the images, the index of the training image whose
// pixels are nearest.
func Nearest(ctx context.Context, train, images *data.Set, threads int) ([]int, error) {
	if err := checkPair(train, images); err != nil {
		return nil, err
	}
	return nearestImages(ctx, train, images, threads, train.Rows*train.Cols, unchanged)
}
