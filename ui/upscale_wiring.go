package ui

import (
	"os"
	"slices"

	"kronoscope/model/train"
	"kronoscope/ui/internal/plot/runplot"
)

// The Upscale tab shows runs of super-resolution, and the other tabs all other
// runs. The session holds one of each sort, and the tab on show always suits
// the one that is current, which the sidebar and the toolbar steer.

func (t *tabSet) suits(index int) bool {
	return (t.kinds[index].title == upscaleTitle) == t.w.session.Upscaling()
}

// choose turns to a tab, as soon as the session has a run for it.
func (t *tabSet) choose(index int) {
	if t.suits(index) || t.w.session.Switch() {
		t.turnTo(index)
		return
	}
	t.awaited = index
}

// followRun changes tab if a run of the other sort has become current.
func (t *tabSet) followRun() {
	if t.current != nil && t.suits(slices.Index(t.built, t.current)) {
		return
	}
	index := t.awaited
	for i := 0; !t.suits(index); i++ {
		index = i
	}
	t.turnTo(index)
}

// openPhotographs takes a folder to train on, or a photograph to show.
func (w *window) openPhotographs(path string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		w.session.LoadPhotographs(path)
	} else {
		w.upscale.photograph.open(path)
	}
}

// listPhotographs offers what a run of super-resolution can learn from.
func (p *pickers) listPhotographs(r *train.Run, add func(title string, action func())) {
	const embedded = "embedded photographs"
	s := p.w.session
	add(embedded, func() {
		if r.Data.Name != embedded {
			s.LoadPhotographs("")
		}
	})
	if r.Data.Name != embedded {
		add(r.Data.Name, func() {})
	}
	add("A folder of photographs…", func() { p.w.files.AskFolder(s.LoadPhotographs) })
	p.dataNote.Set(runplot.Count(r.Data.Train) + " patches · five layers of 10×10")
}
