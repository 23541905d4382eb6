"""Times the flow picture on a made-up activity of menus and readings: python -m bench.flow [STEPS ...]"""

import argparse
import statistics
import time
from collections import defaultdict

from activities.flow.layout import lay_out
from activities.flow.steps import Words, graph_of
from activities.flow.svg import draw
from activities.format import read_activity

SECTION, MENU, REPEATS = 4, 10, 9
WORDS = Words(defaultdict(lambda: "Caption"), "The end", "out of attempts", "by script", "a guess")


def source(steps: int) -> str:
    """Each section ends in a menu of ten others."""
    sections = steps // SECTION
    lines = ["sections:"]
    for section in range(sections):
        lines += [f"  - section_id: s{section}", f"    title: Section {section}", "    steps:"]
        for n in range(SECTION - 1):
            lines.append(f"      - {{step_id: r{n}, title: Reading {n} of section {section}, content_blocks: [Text]}}")
        targets = {f"way{n}": f"s{(section + n * n) % sections}:r0" for n in range(1, MENU + 1)} | {"exit": "end"}
        lines += ["      - step_id: menu", "        title: Menu", "        question: Where next?"]
        lines += [f"        buckets: [{', '.join(targets)}]", "        transitions:"]
        lines += [f'          {name}: {{next_section_and_step: "{target}"}}' for name, target in targets.items()]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", type=int, nargs="*", default=[76, 760])
    for steps in parser.parse_args().steps:
        reading = read_activity(source(steps))
        if not (reading.activity and reading.places):
            raise SystemExit(reading.errors[0].message)
        runs = []
        for _ in range(REPEATS):
            start = time.process_time()
            graph = graph_of(reading.activity, reading.places, WORDS)
            read = time.process_time()
            layout = lay_out(graph)
            placed = time.process_time()
            svg = draw(layout, "Flow")
            runs.append((read - start, placed - read, time.process_time() - placed))
        times = [statistics.median(stage) * 1000 for stage in zip(*runs, strict=True)]
        print(
            f"{steps} steps, {len(graph.edges)} edges, {len(svg) // 1000} KB; median CPU of {REPEATS}: "
            "graph {:.0f} ms, layout {:.0f} ms, SVG {:.0f} ms".format(*times)
        )


if __name__ == "__main__":
    main()
