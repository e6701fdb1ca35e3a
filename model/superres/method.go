package superres

import (
	"context"

	"kronoscope/data"
	"kronoscope/data/output"
)

// A Method is a way to upscale that has no run: it learns something [Fitted] in one go.
type Method struct {
	Name  string // for a flag or a key
	Title string // for a sentence
	Noun  string // what it learns
	Kind  output.Kind
	// Learn reads the photographs that [Patches] would for the same path. It stops with ctx's error if that is cancelled.
	Learn func(ctx context.Context, path string, o Options, progress data.Progress) (Fitted, error)
	Open  func(path string) (Fitted, error)
	// Wrote tells the method's file from a run, a photograph or anything else.
	Wrote func(path string) bool
}

// Options say how a method learns. The zero value is the usual way, and each method passes over the other's fields.
type Options struct {
	Seed    uint64
	Threads int // 0 means every core; results do not depend on it

	Atoms  int // of a dictionary; 0 means 512
	Epochs int // its passes over the patches; 0 means [DictionaryEpochs]

	Families int // of a mixture
	Members  int // of each of its groups
	Patches  int // about the most that it learns from

	leastSquares bool // puts the best linear map in each expert's place, to measure their limit
}

// The methods.
var (
	SparseCoding = Method{
		Name: "sparse", Title: "sparse coding", Noun: dictionaryFile.noun, Kind: output.Dictionary, Wrote: dictionaryFile.isAt,
		Learn: func(ctx context.Context, path string, o Options, progress data.Progress) (Fitted, error) {
			return LearnDictionary(ctx, path, o, progress)
		},
		Open: func(path string) (Fitted, error) { return OpenDictionary(path) },
	}
	MixtureOfRBMs = Method{
		Name: "mixture", Title: "a mixture of RBMs", Noun: mixtureFile.noun, Kind: output.Mixture, Wrote: mixtureFile.isAt,
		Learn: func(ctx context.Context, path string, o Options, progress data.Progress) (Fitted, error) {
			return LearnMixture(ctx, path, o, progress)
		},
		Open: func(path string) (Fitted, error) { return OpenMixture(path) },
	}

	Methods = []Method{MixtureOfRBMs, SparseCoding}
)

// MethodOf finds the method that wrote a file.
func MethodOf(path string) (Method, bool) {
	for _, m := range Methods {
		if m.Wrote(path) {
			return m, true
		}
	}
	return Method{}, false
}
