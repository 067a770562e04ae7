package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
)

// A table prints aligned columns.
type table struct{ w *tabwriter.Writer }

func newTable(headings string) table {
	t := table{tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	t.row("%s", headings)
	return t
}

// row takes a format whose columns are separated by "|".
func (t table) row(format string, args ...any) {
	fmt.Fprintln(t.w, strings.ReplaceAll(fmt.Sprintf(format, args...), "|", "\t"))
}

func (t table) end() { must(0, t.w.Flush()) }
