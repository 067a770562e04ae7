// Package purehegel is the root of a property-based testing library. It has no API of its own.
// Start with package [github.com/purehegel/purehegel/hegel], and see package
// [github.com/purehegel/purehegel/hegel/gen] for the generators.
package purehegel

// With this import, go get of the module's own path also gets the modules that the library needs.
import _ "github.com/purehegel/purehegel/hegel/gen"
