package picture

import (
	"image"
	"io"

	"golang.org/x/image/webp"
)

// decodeWebP mends lossy images, whose luma runs from 16 to 235 and which x/image presents as if it ran from 0 to 255.
func decodeWebP(r io.Reader) (image.Image, error) {
	img, err := webp.Decode(r)
	switch lossy := img.(type) {
	case *image.YCbCr:
		return fromStudioRange(lossy), err
	case *image.NYCbCrA:
		rgb := fromStudioRange(&lossy.YCbCr)
		for i := range len(rgb.Pix) / 4 {
			rgb.Pix[4*i+3] = lossy.A[i/rgb.Rect.Dx()*lossy.AStride+i%rgb.Rect.Dx()]
		}
		return rgb, err
	}
	return img, err
}

// isAnimatedWebP looks at the flags of the extended header.
func isAnimatedWebP(file []byte) bool {
	const flagsAt, animation = 20, 2
	return len(file) > flagsAt && string(file[12:16]) == "VP8X" && file[flagsAt]&animation != 0
}

// fromStudioRange converts 4:2:0 by Rec. 601, with the chroma interpolated linearly.
func fromStudioRange(src *image.YCbCr) *image.NRGBA {
	cols, rows := src.Rect.Dx(), src.Rect.Dy()
	dst := image.NewNRGBA(image.Rect(0, 0, cols, rows))
	neighbour := func(i, length int) int { return min(max(i/2+2*(i%2)-1, 0), (length-1)/2) }
	level := func(scaled int) uint8 { return uint8(min(max((scaled+1<<15)>>16, 0), 0xff)) }
	for y := range rows {
		near, far := y/2*src.CStride, neighbour(y, rows)*src.CStride
		for x := range cols {
			beside := neighbour(x, cols)
			chroma := func(c []uint8) int {
				return (9*int(c[near+x/2])+3*int(c[near+beside])+3*int(c[far+x/2])+int(c[far+beside])+8)/16 - 128
			}
			luma, cb, cr := 76309*(int(src.Y[y*src.YStride+x])-16), chroma(src.Cb), chroma(src.Cr)
			pixel := dst.Pix[y*dst.Stride+4*x:]
			pixel[0], pixel[1], pixel[2], pixel[3] = level(luma+104597*cr), level(luma-25675*cb-53279*cr), level(luma+132201*cb), 0xff
		}
	}
	return dst
}
