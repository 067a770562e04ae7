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
// Methods return a changed copy, so a generator can be the base of several:
//
//	word := gen.String().Categories("Ll")
//	short, long := word.MaxLen(3), word.MinLen(20)
//
// A case may make 1,048,576 primitive draws. A number, a string or a byte slice is about
// one, and each element of a collection adds another.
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
//   - Transforming: [Map], [FlatMap], [Filter], [Custom], [Mutate].
//   - In reports: [Named], [Format].
//   - Trees: [Recursive], [Deferred].
//   - Any type, by reflection: [For], with [Field], [Zero], [Type], [Implementations], [EachField]
//     and [ZeroUnexported].
//   - Effects: [Rand], [Source].
//   - Faults: [Reader], [Writer], [FS].
//
// Package httpgen has faults for HTTP clients, and the module protogen has protobuf messages.
//
// [Sample] shows what a generator makes, outside a test.
package gen
