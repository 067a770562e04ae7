// Package unseen has 30 small pieces of code with one bug each, for measuring the search on bugs
// that it was not tuned on.
//
// Do not read the other files of this folder if you work on the search. The figures are unbiased
// only while nobody who tunes it knows the bugs. "just bench unseen" prints totals alone.
//
// The bugs are model-written. Their properties, witnesses and fixes are in the test files, so that
// a search which reads literals from the code under test sees only the faulty code.
package unseen
