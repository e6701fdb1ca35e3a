package main

import (
	"cmp"
	"maps"
	"slices"
)

// constantHolder keeps a routine's commonest constants in the registers that it leaves free. Intel's
// cores do two operations on AVX-512 vectors in the time of one load, and a long function would
// load a constant for most of its operations.
type constantHolder struct {
	isa
	uses map[vec]int
	held map[vec]vec
}

func newConstantHolder(target isa) *constantHolder {
	return &constantHolder{isa: target, uses: map[vec]int{}, held: map[vec]vec{}}
}

// fill loads the constants that have been used most into the registers from first on.
func (h *constantHolder) fill(first int) {
	commonest := slices.SortedFunc(maps.Keys(h.uses), func(a, b vec) int {
		return cmp.Or(h.uses[b]-h.uses[a], cmp.Compare(a.bits, b.bits))
	})
	for i, constant := range commonest {
		if first+i < h.registers(true) {
			h.held[constant] = vec{number: first + i}
			h.isa.move(h.held[constant], constant)
		}
	}
}

func (h *constantHolder) source(v vec) vec {
	if register, ok := h.held[v]; ok {
		return register
	}
	if v.constant {
		h.uses[v]++
	}
	return v
}

func (h *constantHolder) move(dst, src vec)             { h.isa.move(dst, h.source(src)) }
func (h *constantHolder) op(code opcode, dst, a, b vec) { h.isa.op(code, dst, a, h.source(b)) }
func (h *constantHolder) horner(p, x, c vec)            { h.isa.horner(p, x, h.source(c)) }
