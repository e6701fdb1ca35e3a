package table

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// LaTeX writes a table environment, to be \input. It needs no package. The parts, which
// share their columns, are ruled off from each other, and the notes go below them.
func LaTeX[R any](caption, notes string, parts ...Table[R]) string {
	var w strings.Builder
	fmt.Fprintf(&w, "\\begin{table}\n\\centering\n\\caption[Results]{%s}\n", latexText(caption))
	for i, part := range parts {
		lines := part.titled().grid(func(c Column[R]) string { return latexText(c.Title) }, Cell.latex)
		endLine := func(cells []string) { fmt.Fprint(&w, strings.Join(cells, " & "), " \\\\\n") }
		if i == 0 {
			fmt.Fprint(&w, `\smallskip\footnotesize\setlength{\tabcolsep}{4pt}`, "\n")
			fmt.Fprintf(&w, "\\begin{tabular}{p{0.3\\linewidth}%s}\n\\hline\n", strings.Repeat("r", len(lines[0])-1))
			endLine(lines[0])
			fmt.Fprintln(&w, `\hline`)
		}
		if part.Title != "" {
			endLine([]string{fmt.Sprintf(`\multicolumn{%d}{l}{\emph{%s}}`, len(lines[0]), latexText(part.Title))})
		}
		for _, cells := range lines[1:] {
			endLine(cells)
		}
		fmt.Fprintln(&w, `\hline`)
	}
	fmt.Fprintln(&w, `\end{tabular}`)
	if notes != "" {
		fmt.Fprintf(&w, "\\par\\smallskip\n%s\n", latexText(notes))
	}
	return w.String() + "\\end{table}\n"
}

var plainFigure = regexp.MustCompile(`^-?[\d.]+( ± [\d.]+)?$`)

func (c Cell) latex() string {
	if plainFigure.MatchString(c.Text) {
		return "$" + strings.Replace(c.Text, "±", `\pm`, 1) + "$"
	}
	return cmp.Or(latexText(c.Text), "--")
}

// latexSigns spells what TeX would take for a command, a ligature or an argument of \\, and a few signs beyond ASCII.
var latexSigns = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`, '^': `\^{}`, '~': `\~{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`, '"': `\texttt{\char34}`, '`': "\\`{}", '[': `{[}`, ']': `{]}`, '*': `{*}`,
	'×': `$\times$`, '±': `$\pm$`, '·': `$\cdot$`, '−': `$-$`, '–': `{--}`, '—': `{---}`, '‘': "{`}", '’': `{'}`, '“': "{``}", '”': `{''}`,
	'ß': `\ss{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'œ': `\oe{}`, 'Œ': `\OE{}`, 'ø': `\o{}`, 'Ø': `\O{}`, 'ł': `\l{}`, 'Ł': `\L{}`, 'ı': `\i{}`,
	'α': `$\alpha$`, 'β': `$\beta$`, 'λ': `$\lambda$`, 'σ': `$\sigma$`,
}

// latexAccents are the combining marks that every font encoding has.
var latexAccents = map[rune]string{
	0x300: "`", 0x301: "'", 0x302: "^", 0x303: "~", 0x304: "=", 0x306: "u", 0x307: ".",
	0x308: `"`, 0x30a: "r", 0x30b: "H", 0x30c: "v", 0x327: "c",
}

// latexText makes any text safe. A character that pdfTeX cannot set is given as it is
// to XeTeX and LuaTeX, and by its number to the rest.
func latexText(text string) string {
	var safe strings.Builder
	previous := ' '
	for _, r := range norm.NFC.String(text) {
		parts := []rune(norm.NFD.String(string(r)))
		switch {
		case latexSigns[r] != "":
			safe.WriteString(latexSigns[r])
		case !unicode.IsPrint(r):
			safe.WriteByte(' ')
		case r == previous && (r == '-' || r == '\''):
			safe.WriteString("{}" + string(r))
		case r <= unicode.MaxASCII:
			safe.WriteRune(r)
		case len(parts) == 2 && parts[0] <= unicode.MaxASCII && unicode.IsLetter(parts[0]) && latexAccents[parts[1]] != "":
			fmt.Fprintf(&safe, `\%s{%c}`, latexAccents[parts[1]], parts[0])
		default:
			fmt.Fprintf(&safe, `{\ifdefined\Umathchar %c\else (U+%04X)\fi}`, r, r)
		}
		previous = r
	}
	return safe.String()
}
