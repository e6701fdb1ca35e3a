package data

import (
	"errors"

	"kronoscope/data/internal/tree"
)

type flatLayout struct{}
type format struct{}
type input struct {
	file    tree.File
	content *tree.Reader
}

func formatOf([]byte) *format                                   { return nil }
func (*format) holdsImages(*reader, tree.File) bool             { return false }
func isNPZ([]tree.File) bool                                    { return false }
func (*reader) readNPZ([]tree.File, input) ([]stack, error)     { return nil, errNotYet }
func (*reader) readDataFiles(_, _ []tree.File) ([]stack, error) { return nil, errNotYet }
func (r *reader) labelPictures(images []imageFile, _ []tree.File) ([]imageFile, error) {
	return r.arrange(images), nil
}

var errNotYet = errors.New("only folders and archives of images can be opened")

func (r *reader) readWithTestFile(file tree.File, _ []tree.File) ([]stack, error) {
	content, err := file.Open(r.ctx, nil)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	if head, _ := content.Head(); tree.IsArchive(head) {
		return r.readArchive(input{file, content})
	}
	return r.readTree([]tree.File{file})
}
