package picture

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// An ICC profile is a header, a table of tags, and their contents.
const profileHeader, profileSpaceAt = 128, 16

func isProfile(p []byte) bool { return len(p) >= profileHeader+4 && string(p[36:40]) == "acsp" }

func spaceOf(profile []byte) string { return strings.TrimSpace(string(profile[profileSpaceAt:][:4])) }

// tagOf returns the content of a profile's tag, or nil.
func tagOf(profile []byte, name string) []byte {
	count := min(binary.BigEndian.Uint32(profile[profileHeader:]), 1<<16)
	for entry := range slices.Chunk(span(profile, profileHeader+4, 12*count), 12) {
		if string(entry[:4]) == name {
			return span(profile, binary.BigEndian.Uint32(entry[4:]), binary.BigEndian.Uint32(entry[8:]))
		}
	}
	return nil
}

// toneCurveOf returns the curve of a profile's grey, or else of its green, which counts most in luma.
func toneCurveOf(profile []byte) []byte {
	if curve := tagOf(profile, "kTRC"); curve != nil {
		return curve
	}
	return tagOf(profile, "gTRC")
}

// primaries has the XYZ of red, green and blue, under a profile's white.
type primaries [3][3]float64

var (
	profileWhite  = [3]float64{0.9642, 1, 0.8249}
	sRGBPrimaries = primaries{{0.4361, 0.2225, 0.0139}, {0.3851, 0.7169, 0.0971}, {0.1431, 0.0606, 0.7141}}
	primaryTags   = [3]string{"rXYZ", "gXYZ", "bXYZ"}
)

// profileFor returns the colour space as a profile that suits grey pixels or coloured ones. It is nil for plain sRGB.
func (m Metadata) profileFor(grey bool) ([]byte, error) {
	if m.profile != nil {
		switch space := spaceOf(m.profile); {
		case space != "RGB" && space != "GRAY":
			return nil, fmt.Errorf("its colour profile is for %q, and only RGB and grey can be kept: convert it to RGB first", space)
		case grey == (space == "GRAY"):
			return m.profile, nil
		case toneCurveOf(m.profile) == nil:
			return nil, errors.New("its colour profile has no tone curve to carry over: convert it to sRGB first")
		}
		return newProfile(grey, toneCurveOf(m.profile), sRGBPrimaries), nil
	}
	if m.intent != nil || m.gamma == nil && m.chromaticities == nil {
		return nil, nil
	}
	power, colours := 2.2, sRGBPrimaries
	if m.gamma != nil {
		power = min(1e5/float64(binary.BigEndian.Uint32(m.gamma)), 255)
	}
	if adapted, ok := primariesOf(m.chromaticities); ok {
		colours = adapted
	}
	curve := binary.BigEndian.AppendUint16([]byte("curv\x00\x00\x00\x00\x00\x00\x00\x01"), uint16(math.Round(power*256)))
	return newProfile(grey, curve, colours), nil
}

// primariesOf adapts PNG's x and y of white, red, green and blue to a profile's white, by Bradford's method.
func primariesOf(chromaticities []byte) (p primaries, ok bool) {
	if chromaticities == nil {
		return p, false
	}
	points := mat.NewDense(3, 4, nil)
	for i := range 4 {
		x, y := float64(binary.BigEndian.Uint32(chromaticities[8*i:]))/1e5, float64(binary.BigEndian.Uint32(chromaticities[8*i+4:]))/1e5
		points.SetCol(i, []float64{x, y, 1 - x - y})
	}
	bradford := mat.NewDense(3, 3, []float64{0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296})
	var cones, adapted mat.Dense
	var white, shares mat.VecDense
	cones.Mul(bradford, points)
	white.MulVec(bradford, mat.NewVecDense(3, profileWhite[:]))
	colours := mat.DenseCopyOf(cones.Slice(0, 3, 1, 4))
	unsolved := shares.SolveVec(colours, cones.ColView(0))
	colours.Apply(func(i, j int, v float64) float64 { return v * shares.AtVec(j) * white.AtVec(i) / cones.At(i, 0) }, colours)
	if cmp.Or(unsolved, adapted.Solve(bradford, colours)) != nil {
		return p, false
	}
	for i := range p {
		mat.Col(p[i][:], i, &adapted)
	}
	return p, true
}

func appendXYZ(to []byte, xyz [3]float64) []byte {
	for _, v := range xyz {
		to = binary.BigEndian.AppendUint32(to, uint32(int32(math.Round(v*0x10000))))
	}
	return to
}

// newProfile makes a display's profile with one tone curve.
func newProfile(grey bool, curve []byte, colours primaries) []byte {
	type tag struct {
		name    string
		content []byte
	}
	const description = "Kept from the original\x00"
	xyz := func(v [3]float64) []byte { return appendXYZ([]byte("XYZ \x00\x00\x00\x00"), v) }
	space, tags := "GRAY", []tag{
		{"desc", append(fmt.Appendf(nil, "desc\x00\x00\x00\x00\x00\x00\x00%c%s", len(description), description), make([]byte, 78)...)},
		{"cprt", []byte("text\x00\x00\x00\x00No copyright\x00")},
		{"wtpt", xyz(profileWhite)},
	}
	if grey {
		tags = append(tags, tag{"kTRC", curve})
	} else {
		space = "RGB "
		for i, name := range primaryTags {
			tags = append(tags, tag{name, xyz(colours[i])}, tag{name[:1] + "TRC", curve})
		}
	}
	p := make([]byte, profileHeader+4+12*len(tags))
	copy(p[8:], "\x02\x40\x00\x00mntr"+space+"XYZ \x07\xd0\x00\x01\x00\x01\x00\x00\x00\x00\x00\x00acsp")
	copy(p[68:], appendXYZ(nil, profileWhite))
	binary.BigEndian.PutUint32(p[profileHeader:], uint32(len(tags)))
	for i, t := range tags {
		entry := p[profileHeader+4+12*i:]
		copy(entry, t.name)
		binary.BigEndian.PutUint32(entry[4:], uint32(len(p)))
		binary.BigEndian.PutUint32(entry[8:], uint32(len(t.content)))
		p = slices.Concat(p, t.content, make([]byte, -len(t.content)&3))
	}
	binary.BigEndian.PutUint32(p, uint32(len(p)))
	return p
}

func fixedAt(content []byte, at uint32) float64 {
	if number := span(content, at, 4); number != nil {
		return float64(int32(binary.BigEndian.Uint32(number))) / 0x10000
	}
	return math.NaN()
}

// looksLikeSRGB reports whether a picture shows the same without its profile.
func looksLikeSRGB(profile []byte) bool {
	const middleGrey, tolerance = 0.214, 0.01
	near := math.Abs(lightAtHalf(toneCurveOf(profile))-middleGrey) < tolerance
	if spaceOf(profile) == "RGB" {
		for i, name := range primaryTags {
			for j, want := range sRGBPrimaries[i] {
				near = near && math.Abs(fixedAt(tagOf(profile, name), uint32(8+4*j))-want) < tolerance
			}
		}
	}
	return near
}

// lightAtHalf is what a tone curve makes of a level of ½, or NaN.
func lightAtHalf(curve []byte) float64 {
	if len(curve) < 14 {
		return math.NaN()
	}
	if string(curve[:4]) == "para" {
		if curve[9] == 0 {
			return math.Pow(0.5, fixedAt(curve, 12))
		}
		return math.Pow(0.5*fixedAt(curve, 16)+fixedAt(curve, 20), fixedAt(curve, 12))
	}
	n := min(int(binary.BigEndian.Uint32(curve[8:])), (len(curve)-12)/2)
	entry := func(i int) float64 { return float64(binary.BigEndian.Uint16(curve[12+2*i:])) }
	if n == 1 {
		return math.Pow(0.5, entry(0)/256)
	}
	return (entry((n-1)/2) + entry(n/2)) / 2 / 0xffff
}
