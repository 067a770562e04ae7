// Package gen has the generators of input for properties.
//
// A generator is an immutable value. Build one where it is needed, or keep it in a package
// variable, and call its Draw method with the case:
//
//	names := gen.SliceOf(gen.String().MaxLen(8)).MinLen(1).Draw(t)
//
// Bounds are inclusive and have the same names throughout: Min and Max for values, MinLen
// and MaxLen for lengths. A stated range is explored over its whole extent. A bad argument
// is a usage error at its own line, when the generator is first drawn from. Each generator
// has a simplest value, toward which failures shrink.
//
// # The map
//
//   - Numbers: [Int], [Range], [BigInt], [Float], [Complex], [ComplexOf], [Bool].
//   - Text: [String], [Rune], [Bytes], [Regexp], [Grammar].
//   - Formats: [Email], [URL], [Domain], [UUID], [Addr], [AddrPort], [Prefix].
//   - Time: [Time], [Date], [TimeOfDay], [Duration], [Zone].
//   - Collections: [SliceOf], [Unique], [UniqueBy], [MapOf], [SetOf], [PointerTo].
//   - Given values: [Just], [SampledFrom], [Permutation], [Subset].
//   - Choices: [OneOf], [Weighted].
//   - Transforming: [Map], [FlatMap], [Filter], [Custom], [Named].
//   - Trees: [Recursive], [Deferred].
//   - Any type, by reflection: [For].
//   - Effects: [Rand], [Source], [Reader].
//
// [Sample] shows what a generator makes, outside a test.
package gen
