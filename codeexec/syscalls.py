"""The seccomp filter: system calls that sandboxed programs are refused.

These are the ways to hold memory that no process is charged for, and the parts of the kernel that namespaces
do not separate (keyrings, a virtual machine's sockets) or that a lesson has no use for.
A new session is refused because the scheduler would give it a full share of the processor, however nice it is.
"""

import errno
import struct

# Each machine's AUDIT_ARCH value, and its column in the table of call numbers.
MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
REFUSED = {
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "ptrace": (101, 117),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
    "setsid": (112, 157),
}
MMAP, SHARED_AND_ANONYMOUS = (9, 222), 0x21
SOCKET, AF_VSOCK = (41, 198), 40
FIRST_X32_CALL = 0x40000000

# Classic BPF operations, and offsets into the kernel's struct seccomp_data.
LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
CALL, ARCHITECTURE, FIRST_ARGUMENT, FOURTH_ARGUMENT = 0, 4, 16, 40


def _step(operation: int, value: int, otherwise_skip: int = 0, then_skip: int = 0) -> bytes:
    return struct.pack("HBBI", operation, then_skip, otherwise_skip, value)


def compile_filter(machine: str) -> bytes:
    architecture, column = MACHINES[machine]
    allow, refuse = _step(RETURN, 0x7FFF0000), _step(RETURN, 0x00050000 | errno.EPERM)

    def refuse_if(call: int, argument: int, mask: int, value: int) -> list[bytes]:
        body = [_step(LOAD, argument), _step(AND, mask), _step(IF_EQUAL, value, 1), refuse, allow]
        return [_step(IF_EQUAL, call, len(body)), *body]

    steps = [_step(LOAD, ARCHITECTURE), _step(IF_EQUAL, architecture, then_skip=1), refuse]
    steps += [_step(LOAD, CALL), _step(IF_AT_LEAST, FIRST_X32_CALL, 1), refuse]
    for numbers in REFUSED.values():
        steps += [_step(IF_EQUAL, numbers[column], 1), refuse]
    steps += refuse_if(MMAP[column], FOURTH_ARGUMENT, SHARED_AND_ANONYMOUS, SHARED_AND_ANONYMOUS)
    steps += refuse_if(SOCKET[column], FIRST_ARGUMENT, 0xFFFFFFFF, AF_VSOCK)
    return b"".join([*steps, allow])
