// Package e2e holds the tests that use purehegel from outside: installing it, compiling the
// manual's code, running its test binaries on other platforms, and reading released data.
package e2e
