package gosrc

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// columnPads returns the spaces that make each run of cells equally wide. A
// negative width is a row without the cell, which ends a run.
func columnPads(widths []int) []int {
	pads := make([]int, len(widths))
	for start := 0; start < len(widths); start++ {
		end, widest := start, 0
		for ; end < len(widths) && widths[end] >= 0; end++ {
			widest = max(widest, widths[end])
		}
		for ; start < end; start++ {
			pads[start] = widest - widths[start]
		}
	}
	return pads
}

// alignFields lays out the fields of a struct type, each a row of cells.
func alignFields(rows [][]string) string {
	var lines [][]string
	var owner []int
	for i, row := range rows {
		for line := range strings.SplitSeq(strings.Join(row, "\x00"), "\n") {
			lines, owner = append(lines, strings.Split(line, "\x00")), append(owner, i)
		}
	}
	const columns = 2 // The name and the type are aligned. Nothing follows the tag.
	for column := range columns {
		widths := make([]int, len(lines))
		for i, cells := range lines {
			widths[i] = -1
			continued := i > 0 && owner[i-1] == owner[i]
			if column+1 < len(cells) && !continued {
				widths[i] = utf8.RuneCountInString(cells[column])
			}
		}
		for i, pad := range columnPads(widths) {
			if pad > 0 {
				lines[i][column] += strings.Repeat(padding, pad)
			}
		}
	}
	var b strings.Builder
	for _, cells := range lines {
		b.WriteString("\n\t" + strings.Join(cells, " "))
	}
	return b.String()
}

// shortKey is the size up to which gofmt aligns keys whatever their proportions.
const shortKey = 40

// keyPads returns the spaces that gofmt adds after each key. An empty key stands
// for an entry of several lines, which is aligned with nothing.
func keyPads(keys []string) []int {
	var pads, run []int
	previous, logSum := 0, 0.0
	for _, key := range keys {
		size := codeSize(key)
		if key == "" || len(run) > 0 && startsSection(previous, size, math.Exp(logSum/float64(len(run)))) {
			pads, run, logSum = append(pads, columnPads(run)...), nil, 0
		}
		if key == "" {
			pads = append(pads, 0)
		} else {
			run, logSum = append(run, utf8.RuneCountInString(key)), logSum+math.Log(float64(size))
		}
		previous = size
	}
	return append(pads, columnPads(run)...)
}

// startsSection reports whether a key is too unlike those before it, which have
// the given geometric mean, to be aligned with them.
func startsSection(previous, size int, mean float64) bool {
	const limit = 2.5
	ratio := float64(size) / mean
	return max(previous, size) > shortKey && (limit*ratio <= 1 || limit <= ratio)
}

// codeSize returns the size of a line without its comments, as gofmt measures it.
func codeSize(line string) (size int) {
	for line != "" {
		step := 1
		if line[0] == '"' {
			literal, _ := strconv.QuotedPrefix(line) // It is empty if the quote does not start a string.
			step = max(len(literal), 1)
		} else if strings.HasPrefix(line, " /*") {
			_, line, _ = strings.Cut(line, "*/")
			if strings.HasPrefix(line, " )") || strings.HasPrefix(line, " }") {
				line = line[1:]
			}
			continue
		}
		size, line = size+step, line[step:]
	}
	return size
}
