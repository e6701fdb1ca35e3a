package data

import (
	"cmp"
	"context"
	"fmt"
)

// Open reads the data that src names. It never downloads anything.
func Open(ctx context.Context, src Source, progress Progress) (*Dataset, error) {
	if err := cmp.Or(ctx.Err(), src.validate()); err != nil {
		return nil, err
	}
	l, listed := lookUp(cmp.Or(src.Data, "mnist"))
	if !listed || !l.Embedded {
		return nil, fmt.Errorf("cannot open %s; the catalogue has %s", src.Data, catalogueNames())
	}
	progress.report("Unpacking "+l.Title, 0, 0)
	d, err := l.embedded.read(l.classes)
	if err != nil {
		return nil, err
	}
	src.Data = l.Name
	d.Name, d.Source = l.Title, src
	if err := d.checkSplit(); err != nil {
		return nil, err
	}
	return d, nil
}
