#include "go_asm.h"
#include "textflag.h"

#define SYS_fcntl 25
#define SYS_close 57
#define SYS_read 63
#define SYS_write 64
#define SYS_exit 93
#define SYS_socket 198
#define SYS_connect 203
#define SYS_shutdown 210

// The first argument is set last, since R0 holds the previous result.
#define CALL3(number, a, b, c) MOVD c, R2; MOVD b, R1; MOVD a, R0; MOVD $number, R8; SVC

#define BUFFER R19
#define FROM R20
#define TO R21
#define SOCKET R22
#define STATUS R23

// func code() *[codeSize]byte
TEXT ·code(SB), NOSPLIT, $0-8
	MOVD $stub<>(SB), R0
	MOVD R0, ret+0(FP)
	RET

// stub follows stub_linux_amd64.s step by step.
TEXT stub<>(SB), NOSPLIT|NOFRAME, $0
	MOVD $const_lostStatus, STATUS
	MOVD RSP, BUFFER
	SUB  $const_bufferSize, BUFFER

	CALL3(SYS_socket, $1, $1, $0)
	MOVD R0, FROM
	CALL3(SYS_fcntl, FROM, $0, $3)
	MOVD R0, SOCKET
	CALL3(SYS_close, FROM, $0, $0)

	CALL3(SYS_connect, SOCKET, $const_socketAddress, $const_socketSize)
	CALL3(SYS_read, SOCKET, BUFFER, $2)
	CMP   $2, R0
	BNE   exit
	MOVBU 0(BUFFER), STATUS
	MOVBU 1(BUFFER), R0
	CBZ   R0, print
	MOVD  $0, FROM
	MOVD  SOCKET, TO

copy:
	CALL3(SYS_read, FROM, BUFFER, $const_bufferSize)
	CMP $0, R0
	BLE copied
	CALL3(SYS_write, TO, BUFFER, R0)
	CMP $0, R0
	BGT copy

copied:
	CMP FROM, SOCKET
	BEQ exit
	CALL3(SYS_shutdown, SOCKET, $1, $0)

print:
	MOVD SOCKET, FROM
	MOVD $1, TO
	B    copy

exit:
	CALL3(SYS_exit, STATUS, $0, $0)
	B exit
