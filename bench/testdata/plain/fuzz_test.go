package plain

import "testing"

func FuzzPlain(f *testing.F) { f.Fuzz(Sorts) }
