package report

import (
	"slices"
	"testing"
)

func TestRerunQuotesForEachShell(t *testing.T) {
	flags, variables := []string{"go", "test", "-tags", "a,b"}, []variable{{"A", "@my file"}, {"B", "1s"}}
	for powershell, want := range map[bool]string{
		false: `A='@my file' B=1s go test -tags 'a,b' -run '^TestX$/^it'\''s_’\$x\.$' example.com/p`,
		true:  `$env:A='@my file'; $env:B='1s'; go test -tags 'a,b' -run '^TestX$/^it''s_’’\$x\.$' example.com/p; $env:B=''; $env:A=''`,
	} {
		if got := rerun(powershell, slices.Clone(flags), "example.com/p", "TestX/it's_’$x.", variables); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
