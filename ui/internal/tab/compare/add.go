package compare

import (
	"slices"

	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot/compare"
)

// add keeps a copy of a run file from elsewhere.
func (c *compareTab) add(path string) {
	dir, copied := c.dir(), ""
	c.host.Jobs().Write(func() (err error) {
		copied, err = library.Add(dir, path)
		return err
	}, func(err error) {
		c.added = copied
		c.actions.edited(err)
	})
}

// tickAdded ticks the run that was added, beside the others, once it is listed.
func (c *compareTab) tickAdded() {
	i := slices.IndexFunc(c.table.rows, func(r compare.Row) bool { return r.Path == c.added })
	if c.added != "" && i >= 0 {
		c.added = ""
		c.table.tick(append(slices.Clone(c.table.ticked), c.table.rows[i]))
	}
}
