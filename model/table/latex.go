package table

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// writeLaTeX writes a table environment, to be \input. It needs no package.
func (t *Table) writeLaTeX(w *bytes.Buffer) {
	shown := t.shown()
	caption := t.method()
	if len(t.sections) == 1 {
		caption = "Results on " + t.sections[0].title + ". " + caption
	}
	fmt.Fprintf(w, "\\begin{table}\n\\centering\n\\caption[Results]{%s}\n", latexText(caption))
	fmt.Fprintf(w, "\\smallskip\\footnotesize\\setlength{\\tabcolsep}{4pt}\n\\begin{tabular}{p{0.3\\linewidth}%s}\n\\hline\nMethod", strings.Repeat("r", len(shown)))
	for _, c := range shown {
		fmt.Fprint(w, " & ", latexText(c.title))
	}
	fmt.Fprint(w, " \\\\\n\\hline\n")
	for _, s := range t.sections {
		if len(t.sections) > 1 {
			fmt.Fprintf(w, "\\multicolumn{%d}{l}{\\emph{%s}} \\\\\n", len(shown)+1, latexText(s.title))
		}
		writeLaTeXRows(w, s.models, shown)
		writeLaTeXRows(w, s.baselines, shown)
	}
	fmt.Fprint(w, "\\end{tabular}\n")
	if len(t.notes) > 0 {
		fmt.Fprintf(w, "\\par\\smallskip\n%s\n", latexText(strings.Join(t.notes, " ")))
	}
	fmt.Fprint(w, "\\end{table}\n")
}

func writeLaTeXRows(w *bytes.Buffer, rows []row, shown []column) {
	for _, r := range rows {
		fmt.Fprint(w, latexText(r.method))
		for _, c := range shown {
			if text := c.text(r, ` \pm `); text != "" {
				fmt.Fprintf(w, " & $%s$", text)
			} else {
				fmt.Fprint(w, " & --")
			}
		}
		fmt.Fprint(w, " \\\\\n")
	}
	if len(rows) > 0 {
		fmt.Fprint(w, "\\hline\n")
	}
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
	0x300: "`", 0x301: "'", 0x302: "^", 0x303: "~", 0x304: "=", 0x306: "u", 0x307: ".", 0x308: `"`, 0x30a: "r", 0x30b: "H", 0x30c: "v", 0x327: "c",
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
