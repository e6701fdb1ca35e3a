package report

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/study"
	"kronoscope/model/superres"
	"kronoscope/model/table"
)

// A method is a column of Table III.
type method struct {
	Row                         // all but the photograph's part
	upscaler *superres.Upscaler // nil unless we can run it
	paper    func(study.PSNR) float64
}

// The places of the methods.
const (
	bicubic = iota
	backProjected
	sparseCoding
	mvrbm
	mvgrbm
	leastSquares
	accurate // our extension
	methodCount
)

// A scored photograph has a row for each method.
type scored struct {
	study.Photo
	rows  [methodCount]Row
	style table.Style // of its name
}

func (w *writer) superResolution() {
	w.paragraph(`Each photograph is halved, doubled again, and scored by PSNR on its luma, in dB. The models' results are back-projected
on to the half-size image, which the paper does not mention; "back-projection" shows what that gives with no model.
The least-squares map is about the limit of MVGRBM, which is linear. Our sparse coding learns from the same photographs.
**"` + accurateTitle + `" is our extension, and no model of the paper's:** it turns each patch to one orientation, and sums several terms.`)
	methods := w.methods()
	w.paragraph("### Table III: super-resolution")
	tableIII := w.photoSet(study.TableIII, methods)
	w.paragraph("### Set5, which the paper does not use")
	set5 := w.photoSet(study.Set5, methods)

	if methods[mvgrbm].upscaler != nil {
		trained := []Row{methods[sparseCoding].Row, methods[mvrbm].Row, methods[mvgrbm].Row, methods[accurate].Row}
		w.rowTable(trained, "model", "hidden", "epochs", "parameters", "seconds")
		w.patchesAndFilters(w.study.Kept(methods[mvgrbm].setup))
		w.comparison(slices.Concat(tableIII, set5), methods)
	}
	w.judge(judgePhotographs(tableIII[:len(study.TableIII.Photos)])...)
}

func (w *writer) methods() (m [methodCount]method) {
	m[bicubic] = method{Row{Model: "Bicubic", Status: Finished}, new(superres.Upscaler), func(p study.PSNR) float64 { return p.Bicubic }}
	m[sparseCoding] = w.sparseCoding()
	m[mvgrbm] = w.trained(study.SuperResolution.Entries[0], func(p study.PSNR) float64 { return p.MVGRBM })
	m[mvrbm] = w.trained(study.SuperResolution.Entries[1], func(p study.PSNR) float64 { return p.MVRBM })
	m[accurate] = w.trained(study.SuperResolution.Entries[2], unpublished)
	m[accurate].Model = accurateTitle

	patches := w.study.Loaded(study.Train69)
	if patches.Data == nil {
		w.paragraph("The models were not trained: %s.", patches.Problem)
	}
	m[backProjected] = fitted("Back-projection", patches, backProjection)
	m[leastSquares] = fitted("Least squares", patches, superres.LeastSquares)
	return m
}

const accurateTitle = "MVGRBM, accurate"

func unpublished(study.PSNR) float64 { return 0 }

func (w *writer) sparseCoding() method {
	m := method{Row{Model: "Sparse coding", Status: Unfinished}, nil, func(p study.PSNR) float64 { return p.SparseCoding }}
	switch patches, d := w.study.Loaded(study.Train69), w.study.Dictionary(); {
	case patches.Data == nil:
		m.Status, m.Note = NotRun, patches.Problem
	case d != nil:
		m.Status, m.upscaler = Finished, new(d.Upscaler())
		m.Epochs, m.Parameters, m.Seconds = d.Epochs(), d.Parameters(), d.Seconds()
	}
	return m
}

// fitted is a method of our own, which is found from the patches in one step.
func fitted(name string, patches *study.Loaded, fit func(*data.Dataset) (superres.Upscaler, error)) method {
	m := method{Row{Model: name, Status: NotRun, Note: patches.Problem}, nil, unpublished}
	if patches.Data == nil {
		return m
	}
	if u, err := fit(patches.Data); err != nil {
		m.Note = err.Error()
	} else {
		m.Status, m.upscaler = Finished, &u
	}
	return m
}

// backProjection returns the upscaler that infers no detail, and only back-projects:
// the best map for patches whose residuals are all zero.
func backProjection(patches *data.Dataset) (superres.Upscaler, error) {
	sample := metric.Sample(patches.All, 1000)
	pixels := metric.Pixels(sample)
	for patch := range slices.Chunk(pixels, sample.Rows*sample.Cols) {
		clear(patch[:len(patch)/patches.Channels])
	}
	set, err := data.NewSet(data.Size{Rows: sample.Rows, Cols: sample.Cols}, pixels, nil, nil)
	if err != nil {
		return superres.Upscaler{}, err
	}
	d, err := data.NewDataset(patches.Name, set, set)
	if err != nil {
		return superres.Upscaler{}, err
	}
	return superres.LeastSquares(d)
}

func (w *writer) trained(entry study.Entry, paper func(study.PSNR) float64) method {
	m := method{Row: w.row("", psnr, entry), paper: paper}
	m.Mean, m.Splits = nil, nil
	if run := w.study.Kept(entry.Setup); run == nil && m.Status != NotRun {
		m.Status = Unfinished
	} else if run != nil {
		if u, err := superres.New(run.Data.Kind, run.Model); err != nil {
			m.Status, m.Note = NotRun, err.Error()
		} else {
			m.upscaler = &u
		}
	}
	return m
}

// photoSet scores the photographs of a set, and writes their table.
func (w *writer) photoSet(a *study.PhotoSet, methods [methodCount]method) []scored {
	photos, problem := a.Find(w.ctx, w.study.DataDir)
	var results []scored
	for _, photo := range photos {
		s := scored{Photo: photo}
		for i, m := range methods {
			r := m.Row
			r.Table, r.Data, r.Measure, r.Paper = a.Title, photo.Name, psnr, m.paper(photo.Paper)
			if photo.Image == nil {
				r.Status, r.Note = NotRun, problem
			} else if m.upscaler != nil {
				score, err := m.upscaler.Measure(w.ctx, photo.Image, a.Border)
				w.fail(err)
				r.set(score.PSNR)
			}
			s.rows[i] = r
			w.Rows = append(w.Rows, r)
		}
		results = append(results, s)
	}

	own := len(a.Photos)
	mean := scored{Photo: study.Photo{Name: "Mean"}, style: table.Bold}
	for i := range methods {
		mean.rows[i] = meanOf(results[:own], i)
		if mean.rows[i].measured() {
			r := mean.rows[i]
			r.Paper = 0 // it prints no mean
			w.Rows = append(w.Rows, r)
		}
	}
	w.scores(slices.Insert(slices.Clone(results), own, mean))
	if m := mean.rows; m[mvgrbm].measured() && m[mvrbm].measured() && m[backProjected].measured() {
		gain := func(method int) string { return signed(decimals(*m[method].Mean-*m[bicubic].Mean, 2)) }
		w.paragraph("Over bicubic, MVGRBM gains %s dB and MVRBM %s dB. Back-projection alone gains %s dB.",
			gain(mvgrbm), gain(mvrbm), gain(backProjected))
		if m[sparseCoding].measured() && m[accurate].measured() {
			w.paragraph("Sparse coding gains %s dB, and our extension of MVGRBM %s dB.", gain(sparseCoding), gain(accurate))
		}
	}
	if a.Border > 0 {
		w.paragraph("A border of %d pixels is left out, as is usual for this set.", a.Border)
	}
	if problem != "" {
		w.paragraph("Not run: %s.", problem)
		w.Warnings = append(w.Warnings, a.Title+": "+problem)
	}
	return results
}

// meanOf averages a method over photographs. It has no result unless they all have.
func meanOf(photos []scored, method int) Row {
	mean, n := photos[0].rows[method], float64(len(photos))
	mean.Data, mean.Paper, mean.Mean, mean.Splits = "mean", 0, nil, nil
	complete := true
	var ours float64
	for _, p := range photos {
		r := p.rows[method]
		mean.Paper += r.Paper / n
		if r.measured() {
			ours += *r.Mean / n
		} else {
			mean.Status, complete = r.Status, false
		}
	}
	if complete {
		mean.set(ours)
	}
	return mean
}

// scores writes a column for each figure that the paper prints, and for each of ours.
func (w *writer) scores(photos []scored) {
	columns := []table.Column[scored]{{Title: "Image", Words: true, Cell: func(p scored) table.Cell {
		return table.Cell{Text: p.Name, Style: p.style}
	}}}
	for i, r := range photos[0].rows {
		if r.Paper > 0 {
			columns = append(columns, table.Numbers("", r.Model+", paper", func(p scored) table.Cell { return r.known(p.rows[i].Paper) }))
		}
		columns = append(columns, table.Numbers("", r.Model+", ours", func(p scored) table.Cell { return table.Word(p.rows[i].ours()) }))
	}
	writeTable(w, photos, columns...)
}

// judgePhotographs judges the paper's claims about those of its photographs that have results.
func judgePhotographs(photos []scored) []Verdict {
	photos = slices.DeleteFunc(slices.Clone(photos), func(p scored) bool {
		return !p.rows[mvgrbm].measured() || !p.rows[mvrbm].measured() || !p.rows[backProjected].measured()
	})
	ours := func(method int) func(scored) float64 { return func(p scored) float64 { return *p.rows[method].Mean } }
	quoted := func(p scored) float64 { return p.Paper.SparseCoding }
	won := slices.DeleteFunc(slices.Clone(photos), func(p scored) bool { return p.Paper.MVGRBM < p.Paper.SparseCoding })
	coded := slices.DeleteFunc(slices.Clone(won), func(p scored) bool { return !p.rows[sparseCoding].measured() })
	return []Verdict{
		ahead("MVRBM beats bicubic", photos, ours(mvrbm), ours(bicubic)),
		ahead("MVRBM beats back-projection alone (our check)", photos, ours(mvrbm), ours(backProjected)),
		ahead("MVGRBM beats bicubic", photos, ours(mvgrbm), ours(bicubic)),
		ahead("MVGRBM beats back-projection alone (our check)", photos, ours(mvgrbm), ours(backProjected)),
		ahead("MVGRBM beats MVRBM", photos, ours(mvgrbm), ours(mvrbm)),
		ahead("MVGRBM, back-projected, beats sparse coding (quoted) on avion, house, safari04 and safari16", won, ours(mvgrbm), quoted),
		ahead("MVGRBM beats our sparse coding on those four, both back-projected (our check)", coded, ours(mvgrbm), ours(sparseCoding)),
	}
}

// ahead judges a claim that a has the higher PSNR on every photograph.
func ahead(claim string, photos []scored, a, b func(scored) float64) Verdict {
	v := Verdict{study.TableIII.Title, "photographs", claim, NotTested, string(NotRun)}
	if len(photos) == 0 {
		return v
	}
	var mean float64
	var behind []string
	for _, p := range photos {
		by := a(p) - b(p)
		mean += by / float64(len(photos))
		if by <= 0 {
			behind = append(behind, fmt.Sprintf("%s (%s dB)", p.Name, signed(decimals(by, 2))))
		}
	}
	v.Finding = holdsIf(behind == nil)
	v.Evidence = fmt.Sprintf("Ahead on %d of %d, with a mean lead of %s dB",
		len(photos)-len(behind), len(photos), signed(decimals(mean, 2)))
	if behind != nil {
		v.Evidence += "; behind on " + strings.Join(behind, ", ")
	}
	return v
}
