package upscale

import (
	"cmp"
	"context"
	"image"
	"math"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"kronoscope/data"
	"kronoscope/model/superres"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/session"
	"kronoscope/ui/internal/tab"
)

// photographPanel shows bicubic and the model either side of a divider, and the original beside them.
type photographPanel struct {
	*control.Panel
	host       tab.Host
	gestures   *control.Gestures
	halve      *control.Chip
	saveButton fyne.CanvasObject

	view    plot.View // its Photograph is nil until one has been read
	preview jobs.Measurement[previewKey, *plot.Preview]
	shown   *plot.Preview

	sparse, mixture     *rival
	left, right, beside standIn
	byExpert            bool
	byExpertToggle      fyne.CanvasObject

	viewport picture.Viewport // in the pixels of shown
	divider  float64
	pane     picture.Rect // the divider's, as last drawn
}

type previewKey struct {
	plot.View
	region image.Rectangle
	moment session.Moment
}

// firstZoom makes single pixels plain to see.
const firstZoom = 3

// newPhotographPanel puts the toggles before its own. Its button for opening calls open.
func newPhotographPanel(h tab.Host, sparse, mixture *rival, open func(path string), toggles ...fyne.CanvasObject) *photographPanel {
	p := &photographPanel{
		host: h, sparse: sparse, mixture: mixture, divider: 0.5,
		left: doubledAs("Sparse coding"), right: doubledAs("Mixture"), beside: colouredByExpert(),
		Panel: control.NewPanel(h.Kit().Help, "A photograph doubled by bicubic interpolation and by the model, which "+
			"has not trained on the built-in one.\nDrag the divider to compare them. Drag elsewhere to pan, and scroll to zoom. "+
			"Drop a photograph on the window to see your own, or a folder of them to train on."),
	}
	p.Title.Set("Photograph")
	p.gestures = control.AddGestures(p.Panel)
	p.gestures.OnGrabbed, p.gestures.OnWheel = p.grab, p.wheel
	p.OnExport = func() {
		if p.shown != nil {
			wipe, caption := p.wipe()
			wipe.Span = p.pane.W / p.viewport.Within(wipe.Size, p.pane).Zoom
			h.Exporter().AskPicture("photograph", picture.Titled{Picture: wipe, Caption: caption}, nil, 0.4)
		}
	}
	for _, toggle := range toggles {
		p.Options.Add(toggle)
	}
	p.byExpertToggle = h.Kit().Help.On(control.NewToggle("by expert", false, func(on bool) { p.byExpert = on }),
		"Colour each pixel by the expert that the mixture asks first. A hue is a family of experts, "+
			"and grows from grey with the contrast of their patches.")
	p.Options.Add(p.byExpertToggle)
	p.halve = control.NewToggle("halve first", false, func(on bool) { p.view.Halved = on })
	project := control.NewToggle("back-project", false, func(on bool) { p.view.Projected = on })
	p.Options.Add(h.Kit().Help.On(p.halve,
		"Halve the photograph and double that, so that the original shows what a perfect model would give."))
	p.Options.Add(h.Kit().Help.On(project,
		"Correct the model's result until, halved, it gives the input again. Without it you see the model's own work."))
	zoom := func(icon fyne.Resource, help string, factor float64) {
		_, explained := h.Kit().Help.Button(icon, help, func() { p.zoom(p.pane.Centre(), factor) })
		p.Options.Add(explained)
	}
	zoom(theme.ZoomOutIcon(), "Zoom out.", 1/math.Sqrt2)
	zoom(theme.ZoomInIcon(), "Zoom in.", math.Sqrt2)
	p.Options.Add(h.Kit().Help.On(control.NewChip("Open…", theme.SizeNameCaptionText, func() { h.Kit().Files.AskOpen(open) }),
		"Open a photograph of your own, a mixture or a dictionary. Or drop one on the window."))
	p.saveButton = h.Kit().Help.On(control.NewChip("Save doubled…", theme.SizeNameCaptionText, p.offerSave),
		"Save the whole photograph at twice its size, by the model as it is now, back-projected.")
	p.Options.Add(p.saveButton)
	embedded, err := plot.Open("")
	h.Report(err)
	if err == nil {
		p.take(embedded)
	}
	return p
}

func (p *photographPanel) open(path string) {
	p.host.Jobs().StartTask("Opening "+filepath.Base(path), func(ctx context.Context, _ data.Progress) (func(), error) {
		photograph, err := plot.Open(path)
		return func() { p.take(photograph) }, cmp.Or(ctx.Err(), err)
	})
}

// take shows a photograph. The embedded one is there as a test, and the user's own to be enlarged.
func (p *photographPanel) take(photograph *plot.Photograph) {
	p.view.Photograph, p.view.Halved = photograph, photograph.Path == ""
	p.halve.SetOn(p.view.Halved)
	size := p.view.Size()
	p.viewport = picture.Viewport{Centre: picture.Point{X: float64(size.X) / 2, Y: float64(size.Y) / 2}, Zoom: firstZoom}
	if photograph.Path == "" {
		p.viewport.Centre = picture.Point{X: 226, Y: 120} // the face
	}
	p.preview.Cancel()
	p.shown, p.preview = nil, jobs.Measurement[previewKey, *plot.Preview]{}
	p.SetPicture(picture.Message("Doubling " + photograph.Name + "…"))
}

// viewportOn is the viewport that shows the same in a view of another size.
func (p *photographPanel) viewportOn(v plot.View) picture.Viewport {
	if p.shown == nil {
		return p.viewport
	}
	by := float64(v.Size().X) / float64(p.shown.Size().X)
	return picture.Viewport{Centre: picture.Point{X: p.viewport.Centre.X * by, Y: p.viewport.Centre.Y * by}, Zoom: p.viewport.Zoom / by}
}

func (p *photographPanel) update() {
	if p.view.Photograph == nil || !p.Card.Visible() {
		return
	}
	s := p.host.Session()
	key, r := previewKey{p.view, p.view.Region(p.viewportOn(p.view)), s.Moment()}, s.Run()
	p.preview.Follow(s.Jobs, key, func(ctx context.Context, threads int) (*plot.Preview, error) {
		return key.Preview(ctx, key.region, r, threads)
	})
	if latest := p.preview.Value; latest != nil && latest != p.shown {
		p.viewport, p.shown = p.viewportOn(latest.View), latest
		p.redraw()
	}
	var colouring superres.Fitted
	if p.byExpert {
		colouring = p.mixture.shown()
	}
	control.SetVisibleIn(p.Card, p.byExpertToggle, p.mixture.shown() != nil)
	follow := func(s *standIn, fitted superres.Fitted) {
		if s.follow(p, standInKey{p.view, key.region, fitted}) {
			p.redraw()
		}
	}
	follow(&p.left, p.sparse.shown())
	follow(&p.right, p.mixture.shown())
	follow(&p.beside, colouring)
}

func (p *photographPanel) wipe() (wipe picture.SplitView, caption string) {
	wipe, caption = p.shown.SplitView()
	p.left.replace(&wipe.Left, p.shown.View)
	p.right.replace(&wipe.Right, p.shown.View)
	p.beside.replace(&wipe.Beside, p.shown.View)
	wipe.Viewport, wipe.Divider = p.viewport, p.divider
	return wipe, caption
}

func (p *photographPanel) redraw() {
	if p.shown != nil {
		wipe, caption := p.wipe()
		wipe.Placed = func(pane picture.Rect) { p.pane = pane }
		p.SetPicture(picture.Titled{Picture: wipe, Caption: caption + ". Drag the divider; drag to pan, scroll to zoom"})
	}
}

// look changes the viewport, starting from what is on the screen.
func (p *photographPanel) look(change func(picture.Viewport) picture.Viewport) {
	if p.shown != nil && p.pane.W > 0 {
		p.viewport = change(p.viewport.Within(p.shown.Size(), p.pane)).Within(p.shown.Size(), p.pane)
		p.redraw()
	}
}

func (p *photographPanel) grab(at picture.Point) func(picture.Point) {
	const grip = 16
	if math.Abs(at.X-p.pane.X-p.divider*p.pane.W) <= grip && p.pane.W > 0 {
		return func(to picture.Point) {
			p.divider = min(max((to.X-p.pane.X)/p.pane.W, 0), 1)
			p.redraw()
		}
	}
	return func(to picture.Point) {
		p.look(func(l picture.Viewport) picture.Viewport { return l.Placing(l.Under(at, p.pane), to, p.pane) })
		at = to
	}
}

func (p *photographPanel) wheel(at picture.Point, distance float64) {
	const doubling = 80        // points of scrolling
	if at.X > p.pane.Right() { // the same place in the first pane
		at.X -= float64(p.Size().Width) - p.pane.X - p.pane.Right()
	}
	p.zoom(at, math.Exp2(min(max(distance/doubling, -1), 1)))
}

// zoom keeps what lies under a point where it is.
func (p *photographPanel) zoom(at picture.Point, factor float64) {
	p.look(func(l picture.Viewport) picture.Viewport {
		place := l.Under(at, p.pane)
		l.Zoom *= factor
		return l.Within(p.shown.Size(), p.pane).Placing(place, at, p.pane)
	})
}
