package stub

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"runtime"

	"golang.org/x/sys/unix"
)

// The layout of the executable. The assembly files read these too.
const (
	loadAddress   = 0x400000
	socketAddress = loadAddress + 128           // after the two headers
	socketSize    = unix.SizeofSockaddrUnix - 1 // the most that unix.Bind takes
	codeAddress   = loadAddress + 256
	codeSize      = 512 // more than either architecture needs
	bufferSize    = 16 << 10
	lostStatus    = 125 // the exit status when nobody answers
)

// code returns the stub's instructions, where the linker put them in this program.
func code() *[codeSize]byte

// Address returns the abstract socket address for a name, padded to the
// length that the stub connects with.
func Address(name string) *unix.SockaddrUnix {
	var padded [socketSize - 2]byte // less the family
	copy(padded[:], "@"+name)
	return &unix.SockaddrUnix{Name: string(padded[:])}
}

// Executable returns a stub that connects to [Address] of name.
func Executable(name string) []byte {
	machine := elf.EM_X86_64
	if runtime.GOARCH == "arm64" {
		machine = elf.EM_AARCH64
	}
	const size = codeAddress - loadAddress + codeSize
	var image struct {
		Header  elf.Header64
		Segment elf.Prog64
		_       [8]byte
		Family  uint16
		Path    [codeAddress - socketAddress - 2]byte
		Code    [codeSize]byte
	}
	image.Header = elf.Header64{
		Type: uint16(elf.ET_EXEC), Machine: uint16(machine), Version: uint32(elf.EV_CURRENT), Entry: codeAddress,
		Ehsize: 64, Phoff: 64, Phentsize: 56, Phnum: 1,
	}
	copy(image.Header.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)))
	image.Segment = elf.Prog64{
		Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X),
		Vaddr: loadAddress, Filesz: size, Memsz: size, Align: 64 << 10,
	}
	image.Family = unix.AF_UNIX
	copy(image.Path[1:], name)
	image.Code = *code()

	var file bytes.Buffer
	_ = binary.Write(&file, binary.LittleEndian, &image) // fixed-size data, to memory
	return file.Bytes()
}
