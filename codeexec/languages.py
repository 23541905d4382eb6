"""The names of programming languages, from a fence's label, a file's extension or the code itself."""

import re

# Unsandbox's name for each, then its usual extension, then other labels.
_TABLE = """awk, bash sh shell, c, clojure clj, cobol cob, commonlisp lisp lsp common-lisp, cpp cpp cc cxx c++,
crystal cr, csharp cs c#, d, dart, deno ts, dotnet cs, elixir exs ex, erlang erl, forth 4th fth, fortran f90 f95,
fsharp fs f#, go go golang, groovy, haskell hs, java, javascript js node nodejs mjs cjs, julia jl, kotlin kt, lua, nim,
objc m objective-c, ocaml ml, perl pl, php, powershell ps1 pwsh, prolog pro p, python py python3 py3, r, raku, ruby rb,
rust rs, scheme scm ss, tcl, typescript ts, v, zig"""
_LABELS = {name: labels or [name] for name, *labels in map(str.split, _TABLE.split(","))}
_NAMES = {label: name for name, labels in _LABELS.items() for label in (name, *labels)} | {"cs": "csharp"}

# The first to match the start of a line wins, so a language comes before those whose marks it shares.
_MARKS = {
    "cpp": r"#include ?<\w+>|using namespace \w+;|std::c(out|in)\b",
    "c": r'#include ?[<"]|int main ?\(|typedef ',
    "go": r"package main\b|func \w+\(.*\{$",
    "rust": r"(pub )?fn \w+[(<]|use std::|println!\(",
    "csharp": r"using System\b|Console\.Write",
    "java": r"public (class|static void main)\b|System\.out\.print",
    "php": r"<\?php",
    "python": r"(def|class|if|elif|for|while|with) .*:$|from [\w.]+ import |import [\w.]+( as \w+)?$",
    "javascript": r"console\.\w+\(|(const|let|var) [\w$\[{]|(async )?function\b.*\{|import .* from ['\"]",
    "ruby": r"puts\b(?! ?=)|require ['\"]|end$|.*\.(each|times|map) (do\b|\{)",
    "bash": r"(echo|printf|cat|ls|cd|grep|mkdir|export) (?!=)|(fi|esac|ls|pwd)$|.*; ?(do|then|done)$",
}
# Several languages declare things as C does, so this counts only when nothing else has matched.
_LIKE_C = r"printf\(|(int|char|float|double|void) \**\w+ ?[;=(\[]"


def canonical(label: str) -> str | None:
    """The language meant by a label such as `C++`, or an extension with or without its dot."""
    return _NAMES.get(label.strip().lower().removeprefix("."))


def extension(name: str) -> str:
    """Without the dot."""
    return _LABELS.get(name, ["txt"])[0]


def guess(code: str) -> str:
    """Python, unless the code's opening shows signs of something else."""
    lines = [line.strip()[:200] for line in code.strip().splitlines()[:200]]
    if lines and lines[0].startswith("#!"):
        for word in re.findall("[a-z]+", lines[0]):
            if name := canonical(word):
                return name
    marks = [*_MARKS.items(), ("c", _LIKE_C)]
    return next((name for name, mark in marks if any(re.match(mark, line) for line in lines)), "python")
