package ffi

import (
	"bytes"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"io"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestDeclaredSymbolsAreTheExports(t *testing.T) {
	var declared []string
	for _, s := range symbols {
		declared = append(declared, s.name)
	}
	exports := map[string]func(io.ReaderAt) []string{"linux": elfExports, "darwin": machoExports, "windows": peExports}
	exported := exports[runtime.GOOS](bytes.NewReader(must(os.ReadFile(enginePath(t)))))
	slices.Sort(declared)
	slices.Sort(exported)
	equal(t, declared, exported)
}

func elfExports(library io.ReaderAt) (names []string) {
	for _, s := range must(must(elf.NewFile(library)).DynamicSymbols()) {
		if s.Section != elf.SHN_UNDEF && elf.ST_BIND(s.Info) != elf.STB_LOCAL {
			names = append(names, s.Name)
		}
	}
	return names
}

func machoExports(library io.ReaderAt) (names []string) {
	file := must(macho.NewFile(library))
	for _, s := range file.Symtab.Syms[file.Dysymtab.Iextdefsym:][:file.Dysymtab.Nextdefsym] {
		names = append(names, strings.TrimPrefix(s.Name, "_"))
	}
	return names
}

func peExports(library io.ReaderAt) (names []string) {
	const nameCount, nameTable = 24, 32 // These are offsets in the export directory.
	file := must(pe.NewFile(library))
	header := file.OptionalHeader.(*pe.OptionalHeader64)
	image := make([]byte, header.SizeOfImage)
	for _, section := range file.Sections {
		copy(image[section.VirtualAddress:], must(section.Data()))
	}
	word := func(address uint32) uint32 { return binary.LittleEndian.Uint32(image[address:]) }
	directory := header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress
	for i := range word(directory + nameCount) {
		name, _, _ := bytes.Cut(image[word(word(directory+nameTable)+4*i):], []byte{0})
		names = append(names, string(name))
	}
	return names
}

// TestEverySymbolIsCalled runs the tests of the symbols again, through purego alone,
// where each call can be watched.
func TestEverySymbolIsCalled(t *testing.T) {
	succeeded := map[string]bool{}
	for _, s := range symbols {
		watch(t, s, func() { succeeded[s.name] = true })
	}
	for _, test := range []func(*testing.T){
		TestVersion, TestErrorMessages, TestUnicodeVersion, TestSettings, TestProfiles, TestLocation,
		TestFailingRun, TestBlobs, TestHealthCheck, TestStatistics, TestFaultControl, TestLabels, TestSpans,
		TestBooleans, TestIntegers, TestFloats, TestBytes, TestIdentifiers, TestCalendar,
		TestText, TestPatterns, TestGrammar, TestExplicitTerminals,
		TestCollection, TestRepeat, TestRecursion, TestPool, TestStateMachine,
		TestPrinter, TestPrinterHoles, TestDocument,
	} {
		name := runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name()
		t.Run(name[strings.LastIndex(name, ".")+1:], test)
	}
	for _, s := range symbols {
		if !succeeded[s.name] {
			t.Errorf("no test in the list calls %s with success", s.name)
		}
	}
}

// watch sends the calls of s through purego until the test ends, and reports those that succeed.
func watch(t *testing.T, s *entry, succeeded func()) {
	fn := reflect.ValueOf(s.fn).Elem()
	original, direct := reflect.ValueOf(fn.Interface()), s.direct
	t.Cleanup(func() {
		fn.Set(original)
		s.direct = direct
	})
	s.direct = false
	fn.Set(reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value {
		results := original.Call(args)
		if code, _ := reflect.TypeAssert[Code](results[0]); code == codeOK {
			succeeded()
		}
		return results
	}))
}
