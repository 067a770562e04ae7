package engine

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
)

// checkHeaders refuses a library whose own headers show that it is for another
// platform, or that it is cut short, which would crash the loader with SIGBUS. A
// file in an unknown format is left for the loader to judge.
func checkHeaders(path, platform string) error {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", name)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	m := image{file: file, size: uint64(info.Size())}
	switch got := m.scan(); {
	case got == "":
		return nil
	case m.cutShort():
		return fmt.Errorf("%s is cut short: it has %d bytes, and its headers describe at least %d", name, m.size, m.extent)
	case got != platform:
		return fmt.Errorf("%s is built for %s, but this program is for %s", name, got, platform)
	}
	return nil
}

// An image reads just enough of ELF, Mach-O and PE for checkHeaders. Packages
// debug/elf, debug/macho and debug/pe would slow the link of every test binary.
type image struct {
	file   io.ReaderAt
	size   uint64
	extent uint64 // the end of the last byte that the headers have referred to
}

func (m *image) cutShort() bool { return m.extent > m.size }

// claim records that the file should hold length bytes at offset.
func (m *image) claim(offset, length uint64) {
	if length > 0 {
		m.extent = max(m.extent, offset+min(length, math.MaxUint64-offset))
	}
}

// field reads a little-endian number. What lies beyond the file reads as zero.
func (m *image) field(offset, width uint64) uint64 {
	m.claim(offset, width)
	var word [8]byte
	_, _ = m.file.ReadAt(word[:width], int64(offset))
	return binary.LittleEndian.Uint64(word[:])
}

// scan walks the headers and returns their platform, or "" if it knows none.
func (m *image) scan() (platform string) {
	switch magic := m.field(0, 4); {
	case magic == 0x464c457f:
		return "linux/" + m.scanELF()
	case magic == 0xfeedfacf:
		return "darwin/" + m.scanMachO()
	case magic&0xffff == 0x5a4d:
		return "windows/" + m.scanPE()
	}
	return ""
}

const otherArchitecture = "another architecture"

// architecture names a machine number, given its format's numbers for the two that we know.
func architecture(machine, amd64, arm64 uint64) string {
	return cmp.Or(map[uint64]string{amd64: "amd64", arm64: "arm64"}[machine], otherArchitecture)
}

func (m *image) scanELF() string {
	const littleEndian64 = 0x0102
	if m.field(4, 2) != littleEndian64 {
		return otherArchitecture
	}
	m.claim(m.field(40, 8), m.field(58, 2)*m.field(60, 2)) // This is the section table.
	segment, stride := m.field(32, 8), m.field(54, 2)
	for left := m.field(56, 2); left > 0 && !m.cutShort(); left-- {
		m.claim(m.field(segment+8, 8), m.field(segment+32, 8)) // These are p_offset and p_filesz.
		segment += stride
	}
	return architecture(m.field(18, 2), 62, 183)
}

func (m *image) scanMachO() string {
	const segment64, smallestCommand = 0x19, 8
	command := uint64(32)
	for left := m.field(16, 4); left > 0 && !m.cutShort(); left-- {
		if m.field(command, 4) == segment64 {
			m.claim(m.field(command+40, 8), m.field(command+48, 8)) // These are fileoff and filesize.
		}
		command += max(m.field(command+4, 4), smallestCommand)
	}
	return architecture(m.field(4, 4), 0x01000007, 0x0100000c)
}

func (m *image) scanPE() string {
	const stride = 40
	header := m.field(60, 4)
	section := header + 24 + m.field(header+20, 2) // The sections follow the optional header.
	for left := m.field(header+6, 2); left > 0 && !m.cutShort(); left-- {
		m.claim(m.field(section+20, 4), m.field(section+16, 4)) // These are PointerToRawData and SizeOfRawData.
		section += stride
	}
	return architecture(m.field(header+4, 2), 0x8664, 0xaa64)
}
