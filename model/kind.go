package model

// Kind names a model, as the command line and the run file spell it.
type Kind string

// The models of the two papers, their baselines, and MVIGRBM, which is in neither.
const (
	MVGRBM     Kind = "mvgrbm"
	ClassMVRBM Kind = "classmvrbm"
	MVRBM      Kind = "mvrbm"
	RBM        Kind = "rbm"
	IGBRBM     Kind = "igbrbm"
	ClassRBM   Kind = "classrbm"
	MVIGRBM    Kind = "mvigrbm"
)

// parts says what a kind is made of.
type parts struct {
	kind       Kind
	title      string
	coupling   couplingKind
	visible    units
	hidden     units
	objectives []weighted
}

var kinds = []parts{
	{MVGRBM, "MVGRBM", bilinearKind{}, gaussian{}, gaussian{}, ofImages},
	{ClassMVRBM, "ClassMVRBM", bilinearKind{}, clamped{}, bernoulli{}, ofLabels},
	{MVRBM, "MVRBM", bilinearKind{}, bernoulli{}, bernoulli{}, ofImages},
	{RBM, "RBM", denseKind{}, bernoulli{}, bernoulli{}, ofImages},
	{IGBRBM, "IGBRBM", denseKind{}, gaussian{}, bernoulli{}, ofImages},
	{ClassRBM, "ClassRBM", denseKind{}, clamped{}, bernoulli{}, ofLabels},
	{MVIGRBM, "MVIGRBM", bilinearKind{}, gaussian{}, bernoulli{}, ofImages},
}

// unknownKind answers for a name that is in no row. It can do nothing.
var unknownKind = parts{coupling: bilinearKind{}, visible: clamped{}, hidden: clamped{}}

// Kinds lists every model.
func Kinds() []Kind {
	all := make([]Kind, len(kinds))
	for i, p := range kinds {
		all[i] = p.kind
	}
	return all
}

func (k Kind) parts() parts {
	for _, p := range kinds {
		if p.kind == k {
			return p
		}
	}
	return unknownKind
}

// Title is the name as the papers print it.
func (k Kind) Title() string { return k.parts().title }
