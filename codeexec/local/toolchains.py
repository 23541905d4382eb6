"""How each language is compiled and run, and where this machine keeps its tools."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from codeexec import bubblewrap, sandbox
from codeexec.limits import MB, Limits

TOOL, BUILT = "{tool}", "main"
SPARE_ADDRESSES = 3584 * MB
GO_CACHE = "/go-cache.tar"
GO_BUILD = (
    'export GOROOT="$(dirname "$(dirname "$0")")" GOCACHE=$HOME/.go GOPATH=$HOME/.gopath GOTOOLCHAIN=local '
    f'CGO_ENABLED=0 GOMAXPROCS=2; test ! -f {GO_CACHE} || tar xf {GO_CACHE}; "$0" build -ldflags=-w -o main main.go'
)
# Headers, compilers' own programs, and the parts of Node.js and Ruby that Debian keeps apart.
SHARED = ("/usr/include", "/usr/libexec", "/usr/share/nodejs", "/usr/share/rubygems-integration")
# Line by line, so that what was printed before a crash or an endless loop is not lost.
RUN_C = ("/usr/bin/stdbuf", "-oL", f"./{BUILT}")
# As `python main.py` would, with exit() and help(), but without the start-up hooks of the machine's own packages.
RUN_PYTHON = """
import os, site, sys
site.setquit(), site.sethelper()
sys.argv, sys.path[0] = ["main.py"], os.getcwd()
main = sys.modules["__main__"] = type(sys)("__main__")
main.__file__ = os.path.abspath("main.py")
try:
    with open("main.py", "rb") as source:
        exec(compile(source.read(), main.__file__, "exec"), vars(main))
except Exception as error:
    error.__traceback__ = error.__traceback__.tb_next
    sys.excepthook(type(error), error, error.__traceback__)
    sys.exit(1)
"""


@dataclass(frozen=True)
class Recipe:
    locate: tuple[str, ...]  # prints where the real program is, since the one on PATH may be a version manager's
    run: tuple[str, ...]
    sample: str  # prints 42
    compile: tuple[str, ...] = ()
    version: str = "--version"
    folders: tuple[str, ...] = ("lib",)  # what it needs from beside its bin folder
    env: Mapping[str, str] = field(default_factory=dict)


RECIPES = {
    "python": Recipe(("echo", bubblewrap.PYTHON), (*sandbox.PYTHON, "-u", "-c", RUN_PYTHON), "print(6 * 7)"),
    "bash": Recipe(("echo", "/bin/bash"), (TOOL, "main.sh"), "echo $((6 * 7))"),
    "c": Recipe(
        ("echo", "/usr/bin/gcc"),
        RUN_C,
        '#include <stdio.h>\nint main(void) { printf("%d\\n", 6 * 7); }',
        (TOOL, "-O1", "-pipe", "-pthread", "-o", BUILT, "main.c", "-lm"),
    ),
    "cpp": Recipe(
        ("echo", "/usr/bin/g++"),
        RUN_C,
        "#include <iostream>\nint main() { std::cout << 6 * 7 << std::endl; }",
        (TOOL, "-std=gnu++20", "-O1", "-pipe", "-pthread", "-o", BUILT, "main.cpp"),
    ),
    "javascript": Recipe(("node", "-p", "process.execPath"), (TOOL, "main.js"), "console.log(6 * 7)"),
    "ruby": Recipe(
        ("ruby", "-e", "puts RbConfig.ruby"),
        (TOOL, "-r./.unbuffered.rb", "main.rb"),
        "puts 6 * 7",
        folders=("lib", "share/rubygems"),
    ),
    "go": Recipe(
        ("sh", "-c", 'root=$(go env GOROOT) && echo "$root/bin/go"'),
        (f"./{BUILT}",),
        'package main\nimport "fmt"\nfunc main() { fmt.Println(6 * 7) }',
        ("sh", "-c", GO_BUILD, TOOL),
        version="help",
        folders=("pkg", "src", "lib", "VERSION", "go.env"),
        env={"GOMAXPROCS": "2"},
    ),
    "rust": Recipe(
        ("sh", "-c", 'test -x /usr/bin/cc && root=$(rustc --print sysroot) && echo "$root/bin/rustc"'),
        (f"./{BUILT}",),
        'fn main() { println!("{}", 6 * 7); }',
        (TOOL, "--edition=2021", "-Ccodegen-units=1", "-Cstrip=debuginfo", "-o", BUILT, "main.rs"),
    ),
}


@dataclass(frozen=True)
class Toolchain:
    recipe: Recipe
    tool: Path
    shown: Mapping[str, Path]

    def command(self, words: tuple[str, ...]) -> list[str]:
        return [str(self.tool) if word == TOOL else word for word in words]


@cache
def find(language: str) -> Toolchain | None:
    """None unless its tool is installed, and starts inside the sandbox."""
    if not (recipe := RECIPES.get(language)):
        return None
    try:
        said = subprocess.run(recipe.locate, capture_output=True, text=True, check=True, timeout=60, cwd="/").stdout
    except (OSError, subprocess.SubprocessError):
        return None
    tool = Path(said.strip())
    if not tool.is_file():
        return None
    toolchain = Toolchain(recipe, tool, {} if language == "python" else _needs(tool, recipe))
    limits = Limits(seconds=60, processes=32, spare_addresses=SPARE_ADDRESSES)
    trial = sandbox.run([str(tool), recipe.version], shown=toolchain.shown, limits=limits)
    return None if trial.exit_code else toolchain


def _needs(tool: Path, recipe: Recipe) -> dict[str, Path]:
    """Only the parts that it needs: a prefix such as /usr/local or ~/.local holds much else."""
    wanted = [*map(Path, SHARED), tool, *(tool.parent.parent / name for name in recipe.folders)]
    # Debian's Go is a folder of links into /usr/share.
    wanted += [path.resolve() for path in wanted if path.is_symlink()]
    paths = [path for path in wanted if path.exists() and not any(map(path.is_relative_to, bubblewrap.SYSTEM))]
    return {os.fspath(path): path.resolve() for path in paths}
