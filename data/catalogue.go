package data

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/assets"
	"kronoscope/data/internal/builtin"
	"kronoscope/data/internal/ingest"
	"kronoscope/data/internal/tree"
)

// Entry describes a data set that can be opened by name.
type Entry struct {
	Name     string `json:"name"`     // for Source.Data and Fetch
	Title    string `json:"title"`    // for people
	Credit   string `json:"credit"`   // authors and licence
	Count    int    `json:"count"`    // images
	Size     Size   `json:"size"`     // of an image, unless Source.Size says otherwise
	Embedded bool   `json:"embedded"` // part of the program
	Cached   bool   `json:"cached"`   // fetched already
}

// listing is an Entry with all that it takes to get and read the data.
type listing struct {
	Entry
	alias    string
	classes  []string                       // names for the labels 0, 1, ...; nil keeps those of the files
	load     func() (builtin.Images, error) // where the set is part of the program
	photos   string                         // a folder of assets.Photos, in place of load
	mirrors  []string                       // addresses of folders that each hold all the files
	files    []download
	protocol Source // the papers' size and split, where the user gives none
}

type download struct{ name, sha256 string }

const fashionCredit = "Xiao, Rasul and Vollgraf, Zalando Research; MIT licence"

var fashionClasses = []string{"T-shirt/top", "Trouser", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"}

var listings = []listing{
	{
		Entry: Entry{
			Name: "mnist", Title: "MNIST", Credit: "LeCun, Cortes and Burges; CC BY-SA 3.0",
			Count: 70000, Size: Size{28, 28}, Embedded: true,
		},
		classes: strings.Fields("0 1 2 3 4 5 6 7 8 9"),
		load:    builtin.MNIST.Unpack,
	},
	{
		Entry: Entry{
			Name: "fashion-sample", Title: "Fashion-MNIST sample", Credit: fashionCredit,
			Count: 10000, Size: Size{28, 28}, Embedded: true,
		},
		classes: fashionClasses,
		load:    builtin.Fashion.Unpack,
	},
	{
		Entry: Entry{
			Name: "photo-patches", Title: "Photograph patches",
			Credit: "Varshney, van der Walt, Michetti and SpaceX; CC0 and public domain",
			Count:  60000, Size: Size{12, 12}, Embedded: true,
		},
		alias:    "photograph-patches",
		photos:   "photos/train",
		protocol: Source{Patches: Size{12, 12}, Whiten: true},
	},
	{
		Entry: Entry{
			Name: "bars-and-stripes", Title: "Bars and stripes", Credit: "made by rule, after MacKay",
			Count: builtin.StripesCount, Size: Size{builtin.StripesSide, builtin.StripesSide}, Embedded: true,
		},
		classes: []string{"bars", "stripes", "plain"},
		load:    builtin.BarsAndStripes,
	},
	{
		Entry:   Entry{Name: "fashion-mnist", Title: "Fashion-MNIST", Credit: fashionCredit, Count: 70000, Size: Size{28, 28}},
		classes: fashionClasses,
		mirrors: []string{
			"https://storage.googleapis.com/tensorflow/tf-keras-datasets/",
			"http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
		},
		files: []download{
			{builtin.TrainImages, "3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84"},
			{builtin.TrainLabels, "a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845"},
			{builtin.TestImages, "346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073"},
			{builtin.TestLabels, "67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5"},
		},
	},
	{
		Entry: Entry{
			Name: "kmnist", Title: "KMNIST", Credit: "Center for Open Data in the Humanities; CC BY-SA 4.0",
			Count: 70000, Size: Size{28, 28},
		},
		classes: strings.Fields("o ki su tsu na ha ma ya re wo"),
		mirrors: []string{"http://codh.rois.ac.jp/kmnist/dataset/kmnist/"},
		files: []download{
			{builtin.TrainImages, "51467d22d8cc72929e2a028a0428f2086b092bb31cfb79c69cc0a90ce135fde4"},
			{builtin.TrainLabels, "e38f9ebcd0f3ebcdec7fc8eabdcdaef93bb0df8ea12bee65224341c8183d8e17"},
			{builtin.TestImages, "edd7a857845ad6bb1d0ba43fe7e794d164fe2dce499a1694695a792adfac43c5"},
			{builtin.TestLabels, "20bb9a0ef54c7db3efc55a92eef5582c109615df22683c380526788f98e42a1c"},
		},
	},
	{
		Entry:    Entry{Name: "coil20", Title: "COIL-20", Credit: "Nene, Nayar and Murase, 1996", Count: 1440, Size: Size{32, 32}},
		alias:    "coil-20",
		mirrors:  []string{"https://www.cs.columbia.edu/CAVE/databases/SLAM_coil-20_coil-100/coil-20/"},
		files:    []download{{"coil-20-proc.zip", "517c5594820eb40066ba0ff6842e7f09392bf7fde849bf9cb9c28445b0f29e88"}},
		protocol: Source{Size: Size{32, 32}, TrainPerClass: 36},
	},
	{
		Entry:    Entry{Name: "eth80", Title: "ETH-80", Credit: "Leibe and Schiele, 2003", Count: 3280, Size: Size{32, 32}},
		alias:    "eth-80",
		mirrors:  []string{"https://datasets.d2.mpi-inf.mpg.de/eth80/"},
		files:    []download{{"eth80-cropped256.tgz", "3552a8199bbf011bcc795364496430dbf936816f89b96ddb7a28af67cc6e6c95"}},
		protocol: Source{Size: Size{32, 32}, TrainPerGroup: 21},
	},
}

// Catalogue lists the embedded data sets, then those that Fetch downloads.
func Catalogue() []Entry {
	entries := make([]Entry, len(listings))
	for i, l := range listings {
		entries[i] = l.entry()
	}
	return entries
}

// Find returns the Catalogue's entry of that name, in any case, or an error that lists the names.
func Find(name string) (Entry, error) {
	l, listed := lookUp(name)
	if !listed {
		return Entry{}, errNotListed(name)
	}
	return l.entry(), nil
}

func errNotListed(name string) error {
	return fmt.Errorf("%q is not in the catalogue, which has %s", name, catalogueNames())
}

func (l listing) entry() Entry {
	l.Cached = !l.Embedded && l.cached()
	return l.Entry
}

func lookUp(name string) (listing, bool) {
	i := slices.IndexFunc(listings, func(l listing) bool {
		return strings.EqualFold(name, l.Name) || l.alias != "" && strings.EqualFold(name, l.alias)
	})
	if i < 0 {
		return listing{}, false
	}
	return listings[i], true
}

// folder is where the listing's files are kept once fetched.
func (l listing) folder() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "kronoscope", l.Name), err
}

func (l listing) cached() bool {
	folder, err := l.folder()
	return err == nil && !slices.ContainsFunc(l.files, func(file download) bool {
		_, err := os.Stat(filepath.Join(folder, file.name))
		return err != nil
	})
}

func catalogueNames() string {
	names := make([]string, len(listings))
	for i, l := range listings {
		names[i] = l.Name
	}
	return strings.Join(names, ", ")
}

// origin says where the importer finds the listing's images.
func (l listing) origin() (ingest.Origin, error) {
	if l.photos != "" {
		files, err := tree.Embedded(assets.Photos, l.photos)
		return ingest.Origin{Name: l.Name, Files: files}, err
	}
	if l.Embedded {
		images, err := l.unpack()
		return ingest.Origin{Name: l.Name, Images: images}, err
	}
	folder, err := l.folder()
	if err != nil || !l.cached() {
		return ingest.Origin{}, fmt.Errorf("%s: %s has not been downloaded: run \"kronoscope fetch %[1]s\"", l.Name, l.Title)
	}
	return ingest.Origin{
		Name: l.Name, Path: filepath.Join(folder, l.files[0].name), Classes: l.classes,
		Advice: fmt.Sprintf("\"kronoscope fetch %s\" mends the copy in %s", l.Name, folder),
	}, nil
}

// unpack returns the images of an embedded listing.
func (l listing) unpack() (*ingest.Images, error) {
	set, err := l.load()
	if err != nil {
		return nil, err
	}
	return &ingest.Images{Size: ingest.Size(l.Size), Bytes: set.Pixels, Labels: set.Labels, Classes: l.classes, Train: set.Train}, nil
}
