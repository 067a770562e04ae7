package backend

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/purehegel/purehegel/hegel/ffi"
	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/database"
)

// ErrNoFolder says that the engine could not be given a case, because no temporary folder
// could be written.
var ErrNoFolder = errors.New("cannot write a temporary folder for the engine")

// Shrink has the engine shrink a failing record of the latest layout. It calls execute for
// each candidate. Unless execute stops it, the last candidate that fails is the smallest.
func Shrink(s *Session, record *choice.Record, execute func(*Source) Status) error {
	planted := withMarks(record)
	// The engine takes an entry that replays exactly for one that is shrunk already.
	planted.Choices = append(planted.Choices, choice.OfBool(false))
	return s.runEntry(planted.AppendPayload(nil), plan{phases: ffi.PhaseReuse | ffi.PhaseShrink, mode: shrinking}, execute)
}

// withMarks returns record with each choice of the role More as [Source] draws it while shrinking.
func withMarks(record *choice.Record) *choice.Record {
	marked := &choice.Record{Choices: slices.Clone(record.Choices)}
	for i, c := range marked.Choices {
		if c.Role == choice.More {
			marked.Choices[i] = choice.OfBytes(make([]byte, c.Bits))
		}
	}
	for _, fork := range record.Forks {
		marked.Forks = append(marked.Forks, withMarks(fork))
	}
	return marked
}

// runEntry drives a run whose database holds only entry. That is the only way to have the
// engine shrink a case that it did not generate. The database is a temporary one, because
// the engine deletes every entry that does not fail, even if its case was skipped.
func (s *Session) runEntry(entry []byte, p plan, execute func(*Source) Status) (err error) {
	p.database, err = os.MkdirTemp("", "hegel")
	if err != nil {
		return errors.Join(ErrNoFolder, err)
	}
	defer func() { _ = os.RemoveAll(p.database) }() // The report matters more than a leftover folder.
	dir := database.KeyFolder(p.database, databaseKey)
	if err := errors.Join(os.Mkdir(dir, 0o777), os.WriteFile(filepath.Join(dir, "entry"), entry, 0o666)); err != nil {
		return errors.Join(ErrNoFolder, err)
	}
	return s.drive(p, execute)
}
