"""Checks scripts by compiling them. None is run."""

import ast

from activities.format import python
from activities.format.definitions import Activity, Step
from activities.format.places import Places, steps_with_paths
from activities.format.problems import quote
from activities.format.tree import Path

NETWORK_MODULES = {
    *("aiohttp", "ftplib", "http", "httpx", "imaplib", "poplib", "requests", "smtplib", "socket"),
    *("telnetlib", "urllib", "urllib3", "websocket", "websockets", "xmlrpc"),
}


def check(activity: Activity, places: Places) -> None:
    # A script shared by an alias is examined once.
    examined: set[str] = set()
    for path, step in steps_with_paths(activity):
        processing = places.spelt(path, "processing_script", "post_script")
        for where, script in (((*path, "pre_script"), step.pre_script), (processing, step.processing_script)):
            node = places.node(where)
            if script and node and not (node.borrowed and script in examined):
                examined.add(script)
                _script(places, where, script)
        _run_flags(places, path, processing, step)


def _script(places: Places, path: Path, script: str) -> None:
    if isinstance(error := python.parse(script), SyntaxError):
        line = error.lineno or 1
        fix = f"Correct line {line} of the script"
        if "'return' outside" in error.msg:
            fix = "Assign to script_result in place of a top-level return"
        places.error(path, f"The script does not compile: {error.msg}", fix, line=line)
    for node in python.nodes(script):
        match node:
            case ast.Call(func=ast.Name(id="eval" | "exec" as name)):
                fix = "Parse the text instead, as with float() or ast.literal_eval()"
                places.warning(path, f"The script calls {name}, which runs any text as code", fix, line=node.lineno)
            case ast.Import() | ast.ImportFrom():
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for module in (prefix + alias.name for alias in node.names):
                    if (package := module.partition(".")[0]) in NETWORK_MODULES and "urllib.parse" not in module:
                        message = f"The script imports {quote(package)}, but scripts have no network"
                        places.warning(path, message, "Remove it, or catch the error from each call", line=node.lineno)


def _run_flags(places: Places, path: Path, script_path: Path, step: Step) -> None:
    running = [name for name, transition in step.transitions.items() if transition.run_processing_script]
    if step.processing_script and not running:
        fix = "Add run_processing_script: true to the transitions that need it"
        places.warning(script_path, "No transition runs this script", fix, key=True)
    if not places.is_given(script_path):
        for name in running:
            where = places.spelt((*path, "transitions", name), "run_processing_script", "run_post_script")
            message = f"{where[-1]} is set, but this step has no script to run"
            places.warning(where, message, "Add processing_script to the step, or remove this line", key=True)
