package data

import (
	"errors"
	"fmt"
	"image"
	"os"

	"kronoscope/data/internal/format/picture"
)

// Metadata is a picture's colour profile, gamma and printed size.
type Metadata = picture.Metadata

// ReadPhotograph is [ReadImage] for a picture that will be written again. So it
// returns the metadata too, and refuses a file that has further pages or frames.
func ReadPhotograph(path string) (image.Image, Metadata, error) {
	content, err := os.Open(path)
	if err != nil {
		return nil, Metadata{}, err
	}
	defer content.Close()
	fail := func(err error) (image.Image, Metadata, error) {
		return nil, Metadata{}, fmt.Errorf("%s: %w", path, err)
	}
	file, err := picture.Read(content)
	if err != nil {
		return fail(err)
	}
	if !file.Single() {
		return fail(errors.New("it has several pages or frames, and all but the first would be lost: save each as a file, and give their folder"))
	}
	metadata, err := file.Metadata()
	if err != nil {
		return fail(err)
	}
	img, err := file.Decode()
	if err != nil {
		return fail(err)
	}
	return img, metadata, nil
}
