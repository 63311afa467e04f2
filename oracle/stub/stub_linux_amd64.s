#include "go_asm.h"
#include "textflag.h"

#define SYS_read 0
#define SYS_write 1
#define SYS_close 3
#define SYS_socket 41
#define SYS_connect 42
#define SYS_shutdown 48
#define SYS_exit 60
#define SYS_fcntl 72

#define CALL3(number, a, b, c) MOVQ a, DI; MOVQ b, SI; MOVQ c, DX; MOVQ $number, AX; SYSCALL

#define BUFFER BX
#define FROM R8
#define TO R9
#define SOCKET R12
#define STATUS R13

// func code() *[codeSize]byte
TEXT ·code(SB), NOSPLIT, $0-8
	LEAQ stub<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

// stub never runs here. It is copied into an executable of its own, so it
// must refer to no symbol.
TEXT stub<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ $const_lostStatus, STATUS
	MOVQ SP, BUFFER
	SUBQ $const_bufferSize, BUFFER

	// The caller may have closed a standard stream; keep the socket off it.
	CALL3(SYS_socket, $1, $1, $0) // AF_UNIX, SOCK_STREAM
	CALL3(SYS_fcntl, AX, $0, $3)  // F_DUPFD
	MOVQ AX, SOCKET
	CALL3(SYS_close, DI, $0, $0)

	CALL3(SYS_connect, SOCKET, $const_socketAddress, $const_socketSize)
	CALL3(SYS_read, SOCKET, BUFFER, $2)
	CMPQ    AX, $2
	JNE     exit
	MOVBQZX 0(BUFFER), STATUS
	CMPB    1(BUFFER), $0
	JEQ     print
	MOVQ    $0, FROM
	MOVQ    SOCKET, TO

copy:
	CALL3(SYS_read, FROM, BUFFER, $const_bufferSize)
	CMPQ AX, $0
	JLE  copied
	CALL3(SYS_write, TO, BUFFER, AX)
	CMPQ AX, $0
	JGT  copy

copied:
	CMPQ FROM, SOCKET
	JEQ  exit
	CALL3(SYS_shutdown, SOCKET, $1, $0) // SHUT_WR

print:
	MOVQ SOCKET, FROM
	MOVQ $1, TO
	JMP  copy

exit:
	CALL3(SYS_exit, STATUS, $0, $0)
	JMP exit
