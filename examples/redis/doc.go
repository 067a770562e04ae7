// Package redis is a differential test: random histories of commands go to both miniredis
// and a real redis-server, which must give the same replies.
//
// The test needs redis-server on the PATH. It starts one of its own, and touches no other.
package redis
