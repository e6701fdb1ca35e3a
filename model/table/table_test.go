package table

import "testing"

func TestEveryFormatWritesTheSameTable(t *testing.T) {
	type entry struct {
		name  string
		score *float64
	}
	score := Numbers("score", "Score", func(e entry) Cell { return Number(e.score, "%.1f") })
	table := Table[entry]{
		Columns: []Column[entry]{
			Words("name", "Name", func(e entry) string { return e.name }), score,
			Numbers("letters", "", func(e entry) Cell { return Count(len(e.name)) }),
		},
		Rows: []entry{{"none", nil}, {"=a|b", new(-9.75)}, {"c_d", new(10.0)}},
	}
	score.Sort(table.Rows, true)
	for _, c := range [][2]string{
		{string(table.CSV()), "name,score,letters\nc_d,10,3\n'=a|b,-9.75,4\nnone,,4\n"},
		{table.Text(), "Name  Score\nc_d   10.0\n=a|b  -9.8\nnone  -\n"},
		{table.Markdown(), `| Name  | Score |
|-------|------:|
| c\_d  |  10.0 |
| =a\|b |  -9.8 |
| none  |       |
`},
		{LaTeX("100%", "", table), `\begin{table}
\centering
\caption[Results]{100\%}
\smallskip\footnotesize\setlength{\tabcolsep}{4pt}
\begin{tabular}{p{0.3\linewidth}r}
\hline
Name & Score \\
\hline
c\_d & $10.0$ \\
=a\textbar{}b & $-9.8$ \\
none & -- \\
\hline
\end{tabular}
\end{table}
`},
	} {
		if c[0] != c[1] {
			t.Errorf("got\n%s\nwant\n%s", c[0], c[1])
		}
	}
}
