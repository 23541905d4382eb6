"""Unsandbox has no standard input, so it travels as a file, which a wrapper opens in its place.

Every wrapper leaves the program's line numbers as they were.
"""

import json
import re
from collections.abc import Callable

FILENAME = "standard-input.txt"
PATH = f"/tmp/{FILENAME}"

PYTHON = f"""\
def _run(source):
    import linecache, os, sys, traceback
    del globals()["_run"]
    os.dup2(os.open("{PATH}", os.O_RDONLY), 0)
    linecache.cache["program.py"] = (len(source), None, source.splitlines(True), "program.py")
    try:
        exec(compile(source, "program.py", "exec"), globals())
    except Exception as error:
        traceback.print_exception(type(error), error, error.__traceback__.tb_next)
        sys.exit(1)
"""
# A process of its own keeps a first-line "use strict" or #!, and modules, working.
JAVASCRIPT = f"""\
const fs = require("fs");
fs.writeFileSync("/tmp/program.js", source);
const stdio = [fs.openSync("{PATH}"), 1, 2];
const ended = require("child_process").spawnSync(process.execPath, [...process.execArgv, "/tmp/program.js"], {{stdio}});
if (ended.error) throw ended.error;
process.exit(ended.signal ? 128 + require("os").constants.signals[ended.signal] : ended.status);
"""
# Declared by their symbols, since a header could clash with the program's own names.
C = f"""

extern void *stdin_fopen_(const char *, const char *) __asm__("fopen");
extern int stdin_fileno_(void *) __asm__("fileno");
extern int stdin_dup2_(int, int) __asm__("dup2");
__attribute__((constructor(101))) static void stdin_open_(void) {{
    stdin_dup2_(stdin_fileno_(stdin_fopen_("{PATH}", "r")), 0);
}}
"""
RUST = f"""
#[used]
#[link_section = ".init_array"]
static STDIN_OPEN_: extern "C" fn() = {{
    extern "C" {{ fn dup2(old: i32, new: i32) -> i32; }}
    extern "C" fn open() {{
        let file = ::std::fs::File::open("{PATH}").unwrap();
        unsafe {{ dup2(::std::os::unix::io::AsRawFd::as_raw_fd(&file), 0); }}
    }}
    open
}};
"""
GO = f"""
func init() {{
	file, _ := stdin_syscall_.Open("{PATH}", stdin_syscall_.O_RDONLY, 0)
	stdin_syscall_.Dup3(file, 0, 0)
}}
"""
GO_PACKAGE = re.compile(r"\A(?:\s|//[^\n]*+|/\*.*?\*/)*+package\s+\w+", re.DOTALL)


def _go(code: str) -> str:
    """The import shares the package clause's line. Without that clause the program cannot compile anyway."""
    imported, found = GO_PACKAGE.subn(r'\g<0>; import stdin_syscall_ "syscall"', code)
    return imported + GO if found else code


def _ruby(code: str) -> str:
    program, *data = re.split(r"(?m)^(?=__END__\r?$)", code, maxsplit=1)
    return "".join([program, f'\nBEGIN {{ STDIN.reopen("{PATH}") }}\n', *data])


WRAPPERS: dict[str, Callable[[str], str]] = {
    "bash": lambda code: f"exec <{PATH}; {code}",
    "c": lambda code: code + C,
    "cpp": lambda code: code + C,
    "go": _go,
    "javascript": lambda code: f"const source = {json.dumps(code)};\n{JAVASCRIPT}",
    "python": lambda code: f"{PYTHON}_run({code!a})\n",
    "ruby": _ruby,
    "rust": lambda code: code + RUST,
}
