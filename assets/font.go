package assets

import _ "embed"

// Font, BoldFont and ItalicFont are DejaVu Sans as TrueType files. It has the
// mathematical signs that the papers use, such as ⊗ and ᵀ.
var (
	//go:embed font/DejaVuSans.ttf
	Font []byte
	//go:embed font/DejaVuSans-Bold.ttf
	BoldFont []byte
	//go:embed font/DejaVuSans-Oblique.ttf
	ItalicFont []byte
)

// SerifFont and BoldSerifFont are DejaVu Serif, for figures.
var (
	//go:embed font/DejaVuSerif.ttf
	SerifFont []byte
	//go:embed font/DejaVuSerif-Bold.ttf
	BoldSerifFont []byte
)
