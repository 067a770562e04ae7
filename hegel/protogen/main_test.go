package protogen_test

import (
	"errors"
	"testing"

	"google.golang.org/protobuf/cmd/protoc-gen-go/testdata/proto2"
	"google.golang.org/protobuf/cmd/protoc-gen-go/testdata/proto3"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// These messages have a field of every kind. Only the first has required fields, groups and oneofs.
type (
	fields2 = proto2.FieldTestMessage
	fields3 = proto3.FieldTestMessage
)

func sample[V any](t *testing.T, g gen.Generator[V], n int) (values []V) {
	t.Helper()
	if err := hegel.Run(func(t *hegel.T) { values = append(values, g.Draw(t)) }, hegel.Seed(1), hegel.Cases(n)); err != nil {
		t.Fatal(err)
	}
	return values
}

// find returns the failure of a property that fails for the values of g that are wanted.
func find[V any](t *testing.T, g gen.Generator[V], isWanted func(V) bool, options ...hegel.Option) *hegel.Failure {
	t.Helper()
	err := hegel.Run(func(t *hegel.T) {
		if v := g.Draw(t); isWanted(v) {
			t.Fatal("found")
		}
	}, append([]hegel.Option{hegel.Seed(1), hegel.Cases(5000)}, options...)...)
	failure, ok := errors.AsType[*hegel.Failure](err)
	if !ok {
		t.Fatalf("got %v, want a failure", err)
	}
	return failure
}

// smallest returns the simplest value of g that is wanted.
func smallest[V any](t *testing.T, g gen.Generator[V], isWanted func(V) bool) V {
	t.Helper()
	return find(t, g, isWanted).Draws[0].Value.(V)
}

func anything[V any](V) bool { return true }
