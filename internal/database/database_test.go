package database

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/purehegel/purehegel/internal/search"
)

func TestOnlyAbandonedMarkersAreOrphans(t *testing.T) {
	dir, at := t.TempDir(), Position{Batch: search.Batch{Seed: 1<<64 - 1, Budget: 5000, Workers: 3, Worker: 2, Round: 7}, Done: 128}
	m := NewMarker(dir, "key")
	m.Write(at)
	if held := Orphans(dir, "key"); held != nil {
		t.Fatalf("a marker that is held gave %v", held)
	}
	m.Release()
	if others := Orphans(dir, "other key"); others != nil {
		t.Fatalf("another key gave %v", others)
	}
	orphans := Orphans(dir, "key")
	if len(orphans) != 1 || orphans[0].Left != at || Orphans(dir, "key") != nil {
		t.Fatalf("got %v, want one at %v that only its first finder holds", orphans, at)
	}

	// A process may die before its first write.
	if err := orphans[0].file.Truncate(0); err != nil {
		t.Fatal(err)
	}
	orphans[0].Release()
	if empty := Orphans(dir, "key"); empty != nil {
		t.Errorf("an empty marker gave %v", empty)
	}
	if _, err := os.Stat(m.file.Name()); !os.IsNotExist(err) {
		t.Errorf("the empty marker is still there: %v", err)
	}
}

func TestUsersOwnFolderStaysVisibleToGit(t *testing.T) {
	dir := t.TempDir()
	NewMarker(dir, "key").Remove()
	_, own := os.Stat(filepath.Join(dir, ".gitignore"))
	if _, ours := os.Stat(filepath.Join(dir, markerFolder, ".gitignore")); own == nil || ours != nil {
		t.Errorf("the user's folder: %v; ours: %v", own, ours)
	}
}

func TestTokenIsSavedWithoutADatabase(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
	path, err := SaveLongToken("", "key", "origin", "token")
	if contents, _ := os.ReadFile(path); err != nil || string(contents) != "token\n" || filepath.Dir(path) != temporary {
		t.Errorf("%s holds %q: %v", path, contents, err)
	}
	// Nothing can be made below a file.
	t.Setenv("TMPDIR", path)
	t.Setenv("TMP", path)
	if path, err := SaveLongToken(path, "key", "origin", "token"); err == nil {
		t.Errorf("it was saved in %s", path)
	}
}
