package token

import "strings"

// Conditions describe the run that found a failure. A run that lacks one of them may pass the
// same case although the bug is still there.
type Conditions struct {
	// Race is whether the race detector was on.
	Race bool
	// Long is whether the test ran without -short.
	Long bool
	// Synctest is whether cases ran in a bubble.
	Synctest bool
	// Interleaved is whether go tool interleave scheduled the goroutines of cases.
	Interleaved bool
	// Timeout is whether the failure was that the case took too long or, for the current run,
	// whether there is a limit.
	Timeout bool
	// Build is a hash of the platform and the build tags, or 0 if they are not known.
	Build uint16
}

// Missing says what the current run lacks of the conditions that a failure was found under.
// The result completes "it was found", or is "" if the run lacks nothing.
func (found Conditions) Missing(current Conditions) string {
	var missing []string
	for _, c := range []struct {
		lacking bool
		text    string
	}{
		{found.Race && !current.Race, "with -race"},
		{found.Long && !current.Long, "without -short"},
		{found.Synctest && !current.Synctest, "with Synctest"},
		{found.Interleaved && !current.Interleaved, "with go tool interleave"},
		{found.Timeout && !current.Timeout, "with a CaseTimeout"},
		{found.Build != 0 && found.Build != current.Build, "on another platform or with other build tags"},
	} {
		if c.lacking {
			missing = append(missing, c.text)
		}
	}
	return strings.Join(missing, " and ")
}
