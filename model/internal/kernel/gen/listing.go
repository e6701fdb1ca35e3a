package main

import (
	"fmt"
	"slices"
	"strings"
)

type label string

// listing collects an assembly file.
type listing struct {
	steps     []string // a step is one or more instructions that must stay together
	constants []uint32
	labels    int
}

func (l *listing) begin(r routine) map[string]mem {
	args, size := frame(r.signature)
	l.labels = 0
	l.steps = append(l.steps, fmt.Sprintf("\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $0-%[3]d\n", r.name, r.signature, size))
	return args
}

func (l *listing) emit(instructions ...string) {
	l.steps = append(l.steps, "\t"+strings.Join(instructions, "\n\t")+"\n")
}

func (l *listing) emitf(format string, operands ...any) { l.emit(fmt.Sprintf(format, operands...)) }

func (l *listing) label(purpose string) label {
	l.labels++
	return label(fmt.Sprint(purpose, l.labels))
}

func (l *listing) place(name label) { l.steps = append(l.steps, string(name)+":\n") }

// capture returns the steps that write emits, and leaves them out of the listing.
func (l *listing) capture(write func()) []string {
	start := len(l.steps)
	write()
	steps := slices.Clone(l.steps[start:])
	l.steps = l.steps[:start]
	return steps
}

// together makes one step of all that write emits.
func (l *listing) together(write func()) {
	step := strings.Join(l.capture(write), "")
	l.steps = append(l.steps, step)
}

// constant returns the place of v in the pool.
func (l *listing) constant(v vec) int {
	if !slices.Contains(l.constants, v.bits) {
		l.constants = append(l.constants, v.bits)
	}
	return slices.Index(l.constants, v.bits)
}

// assembly returns the file, with each constant repeated to fill so many bytes.
func (l *listing) assembly(bytes int) string {
	var text strings.Builder
	text.WriteString("#include \"textflag.h\"\n" + strings.Join(l.steps, ""))
	table := func(name string, size int, lane func(i int) uint32) {
		text.WriteString("\n")
		for i := 0; i < size/4; i += 2 {
			fmt.Fprintf(&text, "DATA %s<>+%d(SB)/8, $0x%08x%08x\n", name, 4*i, lane(i+1), lane(i))
		}
		fmt.Fprintf(&text, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, size)
	}
	table("pool", bytes*len(l.constants), func(i int) uint32 { return l.constants[4*i/bytes] })
	table("laneNumbers", 64, func(i int) uint32 { return uint32(i) })
	table("laneBits", 16, func(i int) uint32 { return 1 << i })
	return text.String()
}
