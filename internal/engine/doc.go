// Package engine finds the libhegel library on this machine, or fetches it.
//
// [Locate] is the lookup that precedes the first property in a process, and
// [Fetcher] is the download behind it and behind the libfetch command. Apart
// from a file that the user names, nothing is returned unless it has the hash in
// pin.go.
//
// Every test binary of every user links this package, so it stays clear of
// net/http, which would slow each link by over 100 ms. It runs npm or curl.
package engine
