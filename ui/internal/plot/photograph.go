package plot

// This file follows a super-resolution run on one photograph: how it
// looks, and its PSNR as the run goes on. It knows nothing of Fyne.

import (
	"context"
	"image"
	"image/draw"
	"path/filepath"

	"kronoscope/data"
	"kronoscope/model/superres"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// A Photograph is what the model is shown on. It never changes.
type Photograph struct {
	Name     string
	Path     string // "" for the embedded one
	Whole    image.RGBA64Image
	Metadata data.Metadata
	half     image.RGBA64Image
}

// Open reads a photograph, or takes the embedded one if path is empty.
func Open(path string) (*Photograph, error) {
	p := &Photograph{Name: "astronaut", Path: path}
	var img image.Image
	var err error
	if path == "" {
		img, err = superres.Photograph()
	} else {
		p.Name = filepath.Base(path)
		img, p.Metadata, err = data.ReadPhotograph(path)
	}
	if err != nil {
		return nil, err
	}
	p.Whole, p.half = direct(img), direct(superres.Halve(img))
	return p, nil
}

// direct gives an image the quick accessor that all the decoders' images have.
func direct(img image.Image) image.RGBA64Image {
	if img, ok := img.(image.RGBA64Image); ok {
		return img
	}
	return part(img, img.Bounds().Sub(img.Bounds().Min))
}

// part returns a rectangle of an image, counted from its corner.
func part(img image.Image, r image.Rectangle) image.RGBA64Image {
	r = r.Add(img.Bounds().Min)
	if img, ok := img.(interface {
		SubImage(image.Rectangle) image.Image
	}); ok {
		return direct(img.SubImage(r))
	}
	copied := image.NewRGBA64(r)
	draw.Draw(copied, r, img, r.Min, draw.Src)
	return copied
}

// A View says what to double, and how.
type View struct {
	*Photograph
	// Halved doubles the photograph's half-size copy, so that it is itself the truth.
	Halved    bool
	Projected bool // with back-projection
}

func (v View) input() image.RGBA64Image {
	if v.Halved && !v.half.Bounds().Empty() {
		return v.half
	}
	return v.Whole
}

// Size is that of the doubled image.
func (v View) Size() image.Point { return v.input().Bounds().Size().Mul(2) }

// Region is the part of the input that is worth doubling for a viewport: all of a
// small one. It moves in strides, so that a slight pan needs no new work.
func (v View) Region(viewport picture.Viewport) image.Rectangle {
	const stride = 64
	snap := func(doubled float64) int { return int(doubled)/2/stride*stride + stride/2 }
	return around(v.input(), mostSide, image.Pt(snap(viewport.Centre.X), snap(viewport.Centre.Y)))
}

// mostSide bounds the work that one look at a large photograph takes.
const mostSide = 512

// around returns up to side×side of an image, as near a centre as fits.
func around(img image.Image, side int, centre image.Point) image.Rectangle {
	all := img.Bounds().Size()
	size := image.Pt(min(all.X, side), min(all.Y, side))
	corner := image.Pt(min(max(centre.X-size.X/2, 0), all.X-size.X), min(max(centre.Y-size.Y/2, 0), all.Y-size.Y))
	return image.Rectangle{corner, corner.Add(size)}
}

// A Preview is a region of a view, doubled both ways. It never changes.
type Preview struct {
	View
	bicubic, model picture.Piece
	title          string // the model's
	failure        error  // why there is no model piece
}

// Double returns a region at twice its size.
func (v View) Double(ctx context.Context, region image.Rectangle, u superres.Upscaler, threads int) (picture.Piece, error) {
	u.Threads, u.NoBackProjection = threads, !v.Projected
	img, err := u.Double(ctx, part(v.input(), region), nil)
	if err != nil {
		return picture.Piece{}, err
	}
	return picture.Piece{Image: direct(img), Over: image.Rectangle{region.Min.Mul(2), region.Max.Mul(2)}}, nil
}

// Version labels what a method made of a region. Outside that the input's own pixels stand in.
func (v View) Version(method string, doubled picture.Piece) picture.Version {
	if v.Projected {
		method += ", back-projected"
	}
	return picture.Version{Label: method, Pieces: []picture.Piece{doubled, v.enlarged()}}
}

func (v View) enlarged() picture.Piece {
	return picture.Piece{Image: v.input(), Over: image.Rectangle{Max: v.Size()}}
}

// Preview doubles a region with a run's model.
func (v View) Preview(ctx context.Context, region image.Rectangle, r *train.Run, threads int) (*Preview, error) {
	p := &Preview{View: v, title: r.Settings.Model.Title()}
	u, err := superres.New(r.Data.Kind, r.Model)
	p.failure = err
	if err == nil {
		p.model, p.failure = v.Double(ctx, region, u, threads)
	}
	p.bicubic, err = v.Double(ctx, region, superres.Upscaler{}, threads)
	return p, err
}

// SplitView shows the preview.
func (p *Preview) SplitView() (w picture.SplitView, caption string) {
	input := p.enlarged()
	w = picture.SplitView{
		Size:   p.Size(),
		Left:   picture.Version{Label: "Bicubic", Pieces: []picture.Piece{p.bicubic, input}},
		Right:  p.Version(p.title, p.model),
		Beside: picture.Version{Label: "Original", Pieces: []picture.Piece{input}},
	}
	caption = p.Name + ", doubled to " + dimensions(w.Size)
	if p.input() != p.Whole {
		w.Beside.Pieces = []picture.Piece{{Image: p.Whole, Over: image.Rectangle{Max: p.Whole.Bounds().Size()}}}
		caption = p.Name + ", halved and doubled again to " + dimensions(w.Size)
	}
	if p.failure != nil {
		w.Right.Label, caption = "No result", p.failure.Error()
	}
	return w, caption
}
