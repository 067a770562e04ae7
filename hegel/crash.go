package hegel

import (
	"github.com/purehegel/purehegel/internal/database"
)

// recoverCrashes goes back to wherever a process died in this property. If that kills it
// again, the echo has shown the input.
func (r *run) recoverCrashes(w *worker) {
	s := &r.settings
	if s.database == "" {
		return
	}
	for _, orphan := range database.Orphans(s.database, r.key) {
		switch at := orphan.Left; {
		case r.stopping.Load() || r.cancelled():
			orphan.Release()
		case at.Cases == 0 && w.marker == nil:
			w.marker, w.suspect = orphan, echoAll
		case at.Cases == 0:
			orphan.Remove()
		default:
			b := r.searchBatch(at.Seed, at.Cases)
			b.echo = span{at.Done - markEvery, at.Done + 2*markEvery}
			// It stands in for as much of the search, unless the user asked for another.
			if at.Cases > s.cases || s.seedFixed && at.Seed != s.seed {
				b.source = revisited
			}
			func() {
				defer orphan.Remove()
				w.run(b)
			}()
		}
	}
	if w.marker == nil {
		w.marker = database.NewMarker(s.database, r.key)
	}
}

// The marker is brought up to date after this many executions.
const markEvery = 128
