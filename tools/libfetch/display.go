package main

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// A display tells the user what is going on. Only a terminal gets progress.
type display struct {
	out      io.Writer
	terminal bool
	shown    string // the progress text under the cursor
}

func isTerminal(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (d *display) announce(line string) { fmt.Fprintln(d.out, line) }

func (d *display) progress(done, total int64) {
	if text := fmt.Sprintf("%3d%%", 100*done/total); d.terminal && text != d.shown {
		fmt.Fprint(d.out, "\r", text)
		d.shown = text
	}
}

// clear erases the progress text.
func (d *display) clear() {
	if d.shown != "" {
		fmt.Fprint(d.out, "\r", strings.Repeat(" ", len(d.shown)), "\r")
		d.shown = ""
	}
}
