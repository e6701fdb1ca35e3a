package data

import (
	"image"
	"image/color"
	"image/draw"
)

// Sheet returns thumbnails of the images as they were read: a row for each of the first classes, or else images from all through the set.
func (s *Set) Sheet() image.Image {
	const across, mostRows, leastSide, gap = 16, 20, 48, 2
	var rows [][]int
	if len(s.Classes) > 1 {
		rows = make([][]int, min(len(s.Classes), mostRows))
		for i := range s.Len() {
			if class := s.Label(i); class != NoLabel && class < len(rows) && len(rows[class]) < across {
				rows[class] = append(rows[class], i)
			}
		}
	} else {
		count := min(s.Len(), across*mostRows/2)
		rows = make([][]int, (count+across-1)/across)
		for k := range count {
			rows[k/across] = append(rows[k/across], k*s.Len()/count)
		}
	}
	// Small images are enlarged by a whole factor, so that their pixels show. Large ones lose some of theirs.
	size := s.ImageSize()
	longest := max(size.Rows, size.Cols)
	side := min(longest*max(1, leastSide/longest), 4*leastSide)
	height, width, widest := max(1, size.Rows*side/longest), max(1, size.Cols*side/longest), 1
	for _, row := range rows {
		widest = max(widest, len(row))
	}
	sheet := image.NewRGBA(image.Rect(0, 0, gap+widest*(width+gap), gap+len(rows)*(height+gap)))
	draw.Draw(sheet, sheet.Rect, image.NewUniform(color.RGBA{0x60, 0x80, 0xa0, 0xff}), image.Point{}, draw.Src) // unlike any grey
	shades, area := make([]float32, s.size().area()), size.area()
	level := func(at int) uint8 { return uint8(255*min(max(shades[at%len(shades)], 0), 1) + 0.5) }
	for r, row := range rows {
		for c, i := range row {
			s.Image(i, shades)
			if s.colour {
				ToRGB(shades)
			}
			for j := range height * width {
				y, x := j/width, j%width
				at := y*size.Rows/height*size.Cols + x*size.Cols/width
				sheet.SetRGBA(gap+c*(width+gap)+x, gap+r*(height+gap)+y, color.RGBA{level(at), level(area + at), level(2*area + at), 0xff})
			}
		}
	}
	return sheet
}
