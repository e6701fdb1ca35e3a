package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/table"
	"kronoscope/data/internal/limit"
)

var sparseLine = regexp.MustCompile(`^[ \t]*[^\s#]+([ \t]+qid:\d+)?([ \t]+\d+:[-+.,\deE]+){3}`)

// isLIBSVM recognises the sparse text of LIBSVM and SVMlight by its first bytes. Each line
// has a label, and then index:value for every value that is not zero.
func isLIBSVM(head []byte) bool {
	found, others := 0, 0
	_ = table.EachLine(bytes.NewReader(head), func(_ int, line []byte) error { // memory cannot fail to be read
		if sparseLine.Match(line) {
			found++
		} else if line[0] != '#' && len(bytes.Fields(line)) > 1 {
			others++
		}
		return nil
	})
	const titleLines = 3
	return table.Is(head) && found > 0 && others <= found+titleLines
}

// sparseRows are the values that a file states, row after row.
type sparseRows struct {
	labels    []string
	ends      []int // of each row
	indices   []int32
	values    array.Values
	width     int  // the highest index, plus one
	zeroBased bool // as scikit-learn writes it
}

// readLIBSVM returns the rows, as "X", and their labels, as "y". Indices count from 1,
// unless one is 0 or scikit-learn's heading says otherwise. The rows end at the highest.
func readLIBSVM(r io.Reader) ([]array.Array, error) {
	var e sparseRows
	var budget limit.Budget
	err := table.EachLine(r, func(number int, line []byte) error {
		content, comment, _ := strings.Cut(string(line), "#")
		e.zeroBased = e.zeroBased || strings.Contains(comment, "indices are zero-based")
		fields := strings.Fields(content)
		isTitle := e.labels == nil && len(fields) > 1 && !sparseLine.MatchString(content) && !strings.Contains(fields[1], ":")
		if len(fields) == 0 || isTitle {
			return nil
		}
		if err := e.add(fields[0], fields[1:]); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		return budget.Take(len(fields), 1)
	})
	if err != nil {
		return nil, err
	}
	rows, err := e.dense()
	if err != nil {
		return nil, err
	}
	return []array.Array{rows, {Name: "y", Dims: []int{len(e.labels)}, Text: e.labels}}, nil
}

func (e *sparseRows) add(label string, pairs []string) error {
	if strings.Contains(label, ":") {
		return errors.New("it has no label before its values")
	}
	if number, err := strconv.ParseFloat(label, 64); err == nil { // +1 and 1.0 are 1
		label = strconv.FormatFloat(number, 'f', -1, 64)
	}
	values := make([]float64, 0, len(pairs))
	for _, pair := range pairs {
		key, text, _ := strings.Cut(pair, ":")
		if key == "qid" {
			continue
		}
		index, badIndex := strconv.ParseUint(key, 10, 30)
		value, badValue := strconv.ParseFloat(text, 64)
		if badIndex != nil || badValue != nil {
			return fmt.Errorf("%.40q is not LIBSVM's index:value", pair)
		}
		e.indices, values = append(e.indices, int32(index)), append(values, value)
		e.width, e.zeroBased = max(e.width, int(index)+1), e.zeroBased || index == 0
	}
	e.values.Append(values)
	e.labels, e.ends = append(e.labels, strings.ToValidUTF8(strings.Clone(label), "?")), append(e.ends, len(e.indices))
	return nil
}

func (e *sparseRows) dense() (array.Array, error) {
	if len(e.indices) == 0 {
		return array.Array{}, errors.New("it has no index:value pairs")
	}
	first := 1
	if e.zeroBased {
		first = 0
	}
	a := array.Array{Name: "X", Dims: []int{len(e.labels), e.width - first}, Values: &array.Values{}, OneBased: !e.zeroBased}
	if limit.TooSparse(a.Dims, len(e.indices)) {
		return a, fmt.Errorf("its %d rows of %d values are nearly all zeros, or above the limit of %d values, so they are not images",
			a.Dims[0], a.Dims[1], limit.Values)
	}
	row, start := make([]float64, a.Dims[1]), 0
	for _, end := range e.ends {
		clear(row)
		for k := start; k < end; k++ {
			row[int(e.indices[k])-first] = e.values.At(k)
		}
		a.Values.Append(row)
		start = end
	}
	return a, nil
}
