"""Times checking, importing and opening an activity, and refusing bad files: python -m bench.editor [FILE]"""

import argparse
import math
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from activities.format import MAX_BYTES, read_file
from bench.mock_model import MockModel
from bench.table import Figure, Target, show
from opencompletion.launch import Site, launched

CHECKOUT = Path(__file__).resolve().parent.parent
USUAL_FILE = CHECKOUT.parent / "shared/data/activities/activity38-solar-system-explorer.yaml"
USUAL_BYTES = 125_000

# Timed inside the command's process, after another import, so that start-up is not counted.
IMPORT = """
import time
from django.conf import settings
from django.core.management import call_command
call_command("import_activity", min(settings.FIXTURES_DIR.glob("*.yaml")), slug="warm-up")
start = time.perf_counter()
call_command("import_activity", {file!r}, slug={slug!r})
print(time.perf_counter() - start)
"""
READY = {"form": "#view-form input", "yaml": "#yaml-text .ace_line"}
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
BAD_FILES = {
    "50 MB": "#" * 50_000_000,
    "a million nested brackets": "[" * 1_000_000,
    "half a million nested dashes": "- " * 500_000,
    "an alias bomb": BOMB,
    "2 MB of tiny values": "[" + "a," * (MAX_BYTES // 2 - 2) + "]",
}


def enlarged(source: str, times: int) -> str:
    """The activity with its sections, which must come last in the file, repeated under new ids."""
    head, sections = re.split(r"(?m)^sections:.*\n", source)
    ids = "|".join(re.findall(r"""section_id: *["']?([\w-]+)""", sections))
    named = re.compile(rf"""((?:section_id|next_section_and_step|goto): *["']?)({ids})\b""")
    copies = [named.sub(rf"\g<1>\g<2>_{copy}", sections) for copy in range(1, times)]
    return "\n".join([f"{head}sections:", sections, *copies])


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def sign_in(site: Site, page: Page) -> None:
    page.goto(re.findall(r"http\S+/setup/\S+", site.output())[0])
    page.get_by_label("Username").fill("bench")
    for field in page.locator("[type=password]").all():
        field.fill("a long enough passphrase")
    page.get_by_role("button", name="Create the administrator").click()
    page.wait_for_url("**/admin/")


def open_view(page: Page, address: str, view: str) -> float:
    page.goto("about:blank")
    page.goto(f"{address}#view={view}", wait_until="commit")
    shown = page.wait_for_function("(ready) => document.querySelector(ready) && performance.now()", arg=READY[view])
    return shown.json_value() / 1000


def journey(site: Site, page: Page, file: Path, source: str) -> Iterator[tuple[str, float]]:
    def write_afresh(slug: str) -> None:
        # New text each time, so that the server has no earlier reading to reuse.
        file.write_text(f"{source}\n# {slug}\n", encoding="utf-8")

    for view in ["page", *READY]:
        write_afresh(slug := f"bench-{time.time_ns()}")
        yield "validate", timed(partial(read_file, file))
        yield "import", float(site.manage("shell", "-c", IMPORT.format(file=str(file), slug=slug)).split()[-1])
        address = f"{site.url}/admin/activity/{slug}/edit/"
        if view == "page":
            yield "open: the server's reply", timed(partial(page.request.get, address, fail_on_status_code=True))
        else:
            yield f"open: {view} view drawn in Chromium", open_view(page, address, view)


def source_of(file: Path | None, scale: int) -> str:
    """With no file and no outside data, a sample is repeated until it is as long."""
    if file is None and not USUAL_FILE.is_file():
        sample = read_file(CHECKOUT / "fixtures/lighthouse-story.yaml").source
        return enlarged(sample, math.ceil(scale * USUAL_BYTES / len(sample)))
    source = read_file(file or USUAL_FILE).source
    return source if scale == 1 else enlarged(source, scale)


def figures(scale: int, activity: Path | None = None, repeats: int = 3) -> Iterator[Figure]:
    source = source_of(activity, scale)
    times: dict[str, list[float]] = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        MockModel() as model,
        launched(model.env) as site,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        sign_in(site, page)
        for _ in range(repeats):
            for name, seconds in journey(site, page, Path(folder) / "activity.yaml", source):
                times.setdefault(name, []).append(seconds)
    for name, rounds in times.items():
        yield Figure(f"{len(source.encode()) / 1000:,.0f} KB, {name} (s)", rounds, Target("none", 0.5 * scale))


def refusals(repeats: int) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "activity.yaml"
        for name, text in BAD_FILES.items():
            file.write_text(text, encoding="utf-8")
            if not read_file(file).errors:
                raise RuntimeError(f"A file of {name} was not refused.")
            yield Figure(f"refuse {name} (s)", [timed(partial(read_file, file)) for _ in range(repeats)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    show(chain(*(figures(scale, options.file, options.repeats) for scale in (1, 10)), refusals(options.repeats)))


if __name__ == "__main__":
    main()
