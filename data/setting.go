package data

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"kronoscope/data/field"
	"kronoscope/data/internal/limit"
)

// Stage is the step, on the way from files to a split, that a [Setting] is about.
type Stage int

// The stages, in order.
const (
	Locating   Stage = iota // where the files are
	Reading                 // how these files store their images; other files need other values
	Preparing               // what is done to every image; a model needs the same done to any that it is shown
	Splitting               // which images are for training; each of these settings excludes the others
	Labelling               // which training images keep their labels
	Versioning              // which release's rules split a stored run
)

// Setting describes one field of [Source]. The flags, the import form,
// validation and the command that repeats a run are all made from these.
type Setting struct {
	Name  string // of the flag; the JSON key has _ for -
	Help  string // for the flag, with the name of its value in back quotes
	Stage Stage
	Path  bool // it may name a file, and so may change when a run's data moves

	Label string // in the import form; empty if it has no place there
	Hint  string // in its field of the form, while that is empty
	Order int    // the form's fields are sorted by this

	field.Domain // the values that it takes; filled in from its field

	field func(*Source) field.Field
}

// maxResized is the longest side that images are resized to.
const maxResized = 4096

// maxPatch is the longest side of a patch.
const maxPatch = 256

var table = withDomains([]Setting{
	{
		Name: "data", Stage: Locating, Path: true, Help: "the images, by `NAME|PATH` (default mnist)",
		field: func(s *Source) field.Field { return field.Text(&s.Data) },
	},
	{
		Name: "test", Stage: Locating, Path: true, Help: "separate test images at `PATH`",
		Label: "Test images", Hint: "a file or folder", Order: 90,
		field: func(s *Source) field.Field { return field.Text(&s.Test) },
	},
	{
		Name: "validation", Stage: Locating, Path: true, Help: "separate validation images at `PATH`",
		Label: "Validation images", Hint: "a file or folder", Order: 88,
		field: func(s *Source) field.Field { return field.Text(&s.Validation) },
	},
	{
		Name: "size", Stage: Preparing, Help: "resize the images to `RxC`",
		Label: "Resize to", Hint: "rows×columns", Order: 20,
		field: func(s *Source) field.Field { return SizeField(&s.Size, "RxC", maxResized) },
	},
	{
		Name: "colour", Stage: Preparing, Help: "keep the images' colour (also --color)",
		Label: "Keep colour", Order: 1,
		field: func(s *Source) field.Field { return field.Switch(&s.Colour) },
	},
	{
		Name: "patches", Stage: Preparing, Help: "train on patches of `RxC` pixels, cut from the images",
		Label: "Cut patches of", Hint: "such as 12×12", Order: 25,
		field: func(s *Source) field.Field { return SizeField(&s.Patches, "RxC", maxPatch) },
	},
	{
		Name: "whiten", Stage: Preparing, Help: "even out the images' contrast, and decorrelate their pixels",
		Label: "Whiten", Order: 2,
		field: func(s *Source) field.Field { return field.Switch(&s.Whiten) },
	},
	{
		Name: "shape", Stage: Reading, Help: "the shape, `RxC`, of images that are stored flat",
		Label: "Shape if flat", Hint: "rows×columns", Order: 10,
		field: func(s *Source) field.Field { return SizeField(&s.Shape, "RxC", limit.Side) },
	},
	{
		Name: "tiles", Stage: Reading, Help: "cut each image file, a sheet, into images of `RxC` pixels",
		Label: "Cut into tiles", Hint: "rows×columns", Order: 15,
		field: func(s *Source) field.Field { return SizeField(&s.Tiles, "RxC", limit.Side) },
	},
	{
		Name: "first-page", Stage: Reading, Help: "read only the first page of each TIFF stack",
		field: func(s *Source) field.Field { return field.Switch(&s.FirstPage) },
	},
	{
		Name: "transpose", Stage: Reading, Help: "swap the images' rows and columns",
		Label: "Swap rows and columns",
		field: func(s *Source) field.Field { return field.Switch(&s.Transpose) },
	},
	{
		Name: "as-stored", Stage: Reading, Help: "do not turn images that seem to lie on their side",
		Label: "Leave unturned",
		field: func(s *Source) field.Field { return field.Switch(&s.AsStored) },
	},
	{
		Name: "labels", Stage: Reading, Path: true, Help: "`WHERE` the labels are: first, last, none, a column, a variable or a file",
		Label: "Labels", Hint: "first, last, none…", Order: 30,
		field: func(s *Source) field.Field { return field.Text(&s.Labels) },
	},
	{
		Name: "variable", Stage: Reading, Help: "the `NAME` of the images in a file of several arrays",
		Label: "Variable", Hint: "an array or a file", Order: 40,
		field: func(s *Source) field.Field { return field.Text(&s.Variable) },
	},
	{
		Name: "class-level", Stage: Reading, Help: "the classes are level `N` of the folders, files, variables or cells",
		Label: "Class level", Hint: "1 is the outermost", Order: 42,
		field: func(s *Source) field.Field { return field.Number(&s.ClassLevel, 1, limit.Depth) },
	},
	{
		Name: "first-index", Stage: Reading, Help: "a LIBSVM file numbers its pixels from `0|1`",
		Label: "First index", Hint: "0 or 1, in LIBSVM", Order: 44,
		field: func(s *Source) field.Field { return field.Choice(&s.FirstIndex, "0", "1") },
	},
	{
		Name: "range", Stage: Reading, Help: "the stored values of `BLACK..WHITE`",
		Label: "Black..white", Hint: "such as 0..16", Order: 50,
		field: func(s *Source) field.Field { return rangeField(&s.Range) },
	},
	{
		Name: "classes", Stage: Reading, Help: "keep only the images of the classes `A,B,…`",
		Label: "Only classes", Hint: "such as 3,5,8", Order: 32,
		field: func(s *Source) field.Field { return field.Text(&s.Classes) },
	},
	{
		Name: "labels-per-class", Stage: Labelling, Help: "keep the labels of `N` training images of each class; the rest are unlabelled",
		Label: "Labels per class", Hint: "such as 10", Order: 72,
		field: func(s *Source) field.Field { return field.Number(&s.LabelsPerClass, 1, field.Unlimited) },
	},
	{
		Name: "train-per-class", Stage: Splitting, Help: "train on `N` images of each class",
		Label: "Train per class", Hint: "such as 5", Order: 70,
		field: func(s *Source) field.Field { return field.Number(&s.TrainPerClass, 1, field.Unlimited) },
	},
	{
		Name: "train-per-group", Stage: Splitting, Help: "train on `N` images of each group",
		Label: "Train per group", Hint: "such as 21", Order: 80,
		field: func(s *Source) field.Field { return field.Number(&s.TrainPerGroup, 1, field.Unlimited) },
	},
	{
		Name: "test-share", Stage: Splitting, Help: "test on this `SHARE` of the images",
		Label: "Test share", Hint: "such as 0.2", Order: 60,
		field: func(s *Source) field.Field { return field.Share(&s.TestShare) },
	},
	{
		Name: "test-groups", Stage: Splitting, Help: "test on `N` whole groups (objects or people) of each class",
		Label: "Test groups", Hint: "of each class", Order: 82,
		field: func(s *Source) field.Field { return field.Number(&s.TestGroups, 1, field.Unlimited) },
	},
	{
		Name: "fold", Stage: Splitting, Help: "cross-validate: test on fold `I/K`, the Ith of K",
		Label: "Fold", Hint: "such as 1/5", Order: 84,
		field: func(s *Source) field.Field { return foldField(&s.Fold) },
	},
	{
		Name: "split-rules", Stage: Versioning, Help: "`1` reads and splits the images as release 0.1 did, to repeat one of its runs",
		field: func(s *Source) field.Field { return field.Number(&s.SplitRules, 1, field.Unlimited) },
	},
})

func withDomains(rows []Setting) []Setting {
	for i, row := range rows {
		rows[i].Domain = row.field(&Source{}).Domain
	}
	return rows
}

// Table lists the data settings.
func Table() []Setting { return slices.Clone(table) }

// Lookup returns the data setting of that name.
func Lookup(name string) (Setting, error) {
	i := slices.IndexFunc(table, func(s Setting) bool { return s.Name == name })
	if i < 0 {
		return Setting{}, fmt.Errorf("there is no data setting %q", name)
	}
	return table[i], nil
}

// Get returns the setting's value in src as Set reads it, or "" if it is not set.
func (s Setting) Get(src Source) string { return s.field(&src).Optional().Get() }

// Set gives the setting a value in src; empty text unsets it. If the text is
// refused, src stays as it was. [Source.Validate] checks how settings combine.
func (s Setting) Set(src *Source, text string) error {
	return s.field(src).Optional().Set(s.Name, text)
}

// With returns s with the settings of one stage as they are in other, which is valid.
func (s Source) With(stage Stage, other Source) Source {
	for _, setting := range table {
		if setting.Stage == stage {
			_ = setting.Set(&s, setting.Get(other)) // a valid value is read back exactly
		}
	}
	return s
}

// Validate refuses settings that are wrong whatever the data.
func (s Source) Validate() error {
	var splits []string
	for _, setting := range table {
		value := setting.Get(s)
		if err := setting.Set(&Source{}, value); err != nil {
			return fmt.Errorf("--%w", err)
		}
		if setting.Stage == Splitting && value != "" {
			splits = append(splits, "--"+setting.Name)
		}
	}
	switch last := len(splits) - 1; {
	case s.SplitRules > FirstRules:
		return fmt.Errorf("--split-rules %d: give 1 for the rules of release 0.1, or leave it out", s.SplitRules)
	case s.SplitRules == FirstRules && s.Validation != "":
		return errors.New("give only one of --validation and --split-rules")
	case len(splits) == 1 && s.TestShare == 0 && s.Patches != Size{}:
		return errors.New("patches overlap, so only --test-share or --test can split them")
	case len(splits) > 1:
		return fmt.Errorf("give only one of %s and %s", strings.Join(splits[:last], ", "), splits[last])
	case s.pools() && s.Test != "":
		return fmt.Errorf("give only one of --test and %s", splits[0])
	}
	return nil
}
