package ingest

import "slices"

// bytesInPlace returns the stacks' images end to end without a second copy of them, if they are
// whole images of the given length in one array. It rearranges that. Otherwise it returns nil.
func bytesInPlace(stacks []stack, length int) []uint8 {
	pixels := stacks[0].values.Bytes()
	if len(pixels) == 0 {
		return nil
	}
	var wanted []int // the slot of each image, in order
	taken := make([]bool, len(pixels)/length)
	for _, s := range stacks {
		area, own := len(s.offsets), s.values.Bytes()
		inOrder := s.channelStep == 0 && area == length || s.channelStep == area && planes(true)*area == length
		if len(own) != len(pixels) || &own[0] != &pixels[0] || !inOrder || !slices.Equal(s.offsets, steps(area, 1)) {
			return nil
		}
		for _, start := range s.starts {
			if start%length != 0 || taken[start/length] {
				return nil
			}
			wanted, taken[start/length] = append(wanted, start/length), true
		}
	}
	if len(wanted) < len(taken)/2 {
		return nil // a copy lets the rest go
	}

	holds, placeOf, spare := steps(len(taken), 1), steps(len(taken), 1), make([]uint8, length)
	for to, slot := range wanted {
		from := placeOf[slot]
		if from == to {
			continue
		}
		a, b := pixels[to*length:][:length], pixels[from*length:][:length]
		copy(spare, a)
		copy(a, b)
		copy(b, spare)
		holds[from], placeOf[holds[to]] = holds[to], from
	}
	return slices.Clip(pixels[:len(wanted)*length])
}
