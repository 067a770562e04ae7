package protogen_test

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/types/known/typepb"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
	"github.com/purehegel/purehegel/hegel/protogen"
)

func ExampleMessage() {
	types := protogen.Message[*typepb.Type](protogen.Field("fields.number", gen.Range(1, 99)), protogen.Unset("options"))

	err := hegel.Run(func(t *hegel.T) {
		for _, field := range types.Draw(t).Fields {
			if field.Number > 15 {
				t.Fatal("the field's tag needs two bytes")
			}
		}
	}, hegel.Seed(1))
	if failure, ok := errors.AsType[*hegel.Failure](err); ok {
		fmt.Println(failure.Draws[0].Source)
	}
	// Output: &typepb.Type{Fields: []*typepb.Field{{Number: 16}}}
}
