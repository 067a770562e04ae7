package protogen_test

import (
	"errors"
	"os"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/protogen"
)

// The files in testdata/stored are what a user could have kept from a release. The message is
// unshrunk, and has lists, enums, nested messages, and an Any.
func TestAStoredTokenStillGivesItsMessage(t *testing.T) {
	var got *typepb.Type
	err := hegel.Run(func(t *hegel.T) {
		got = protogen.Message[*typepb.Type]().Draw(t)
		t.Fail()
	}, hegel.Name("stored"), hegel.Replay("@testdata/stored/v0.2/token.txt"), hegel.Phases(hegel.PhaseExplicit))
	text, readErr := os.ReadFile("testdata/stored/v0.2/message.txtpb")
	want := new(typepb.Type)
	if err := errors.Join(readErr, prototext.Unmarshal(text, want)); err != nil {
		t.Fatal(err)
	}
	if _, failed := errors.AsType[*hegel.Failure](err); !failed || !proto.Equal(got, want) {
		t.Errorf("want a failure on\n%v\ngot\n%v", want, err)
	}
}
