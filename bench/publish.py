"""`make bench-docs`: writes the last `make bench` into docs/performance.md and the README."""

import platform
import re
import subprocess
import textwrap
from importlib.metadata import version
from pathlib import Path

from matplotlib.figure import Figure

from bench import headlines, results
from fastcore import runtime

PAGE = Path("docs/performance.md")
README = Path("README.md")
CHART = Path("docs/img/ratios.png")
FAMILIES = ("life", "vecmath", "raster", "words", "board", "runtime")
TOOLS = ("Cython", "numpy", "numba", "pygame-ce", "skia-python", "blend2d-python", "dawg2")
TOOLS += ("blacksquare", "rapidfuzz", "symspellpy", "open_spiel", "scipy", "vesin", "pyscroll")
TOOLS += ("bitbully", "jax", "pgx", "mctx", "shapely", "pytreegrav")

# The fields of each table, by their position in `Row.cells`, with their headers.
TABLES = {
    "peers": dict(enumerate(results.HEADERS)),
    "figures": {0: "Measurement", 1: "Value", 5: "Target"},
    "pyref": {0: "Work", 1: "Ours", 3: "`pyref`", 4: "Ratio"},
    "limits": {0: "Work", 1: "Ours", 2: "Bound", 3: "Its time", 4: "Our share of its speed"},
    "cores": {
        0: "Work",
        1: "One core",
        2: "2, real",
        3: "Simulated: 2 / 8 / 16 / 8 + 8 slow",
        5: "Target, from 8",
    },
    "growth": {0: "Work", 1: "At that size", 3: "At ten times", 4: "Growth"},
}


def markdown(header, *lines):
    return "\n".join(
        f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *lines)
    )


def table_of(rows, columns):
    lines = ([row.family, *(row.cells()[column] for column in columns)] for row in rows)
    return markdown(["Family", *columns.values()], *lines)


def replace(page, name, text):
    old = re.search(f"(?s)<!-- {name} -->\n(.*?)<!-- end -->", page)
    return f"{page[: old.start(1)]}{text}\n{page[old.end(1) :]}"


def describe_machine():
    def first_match(command, pattern):
        return re.search(pattern, subprocess.check_output(command, text=True))[1]

    info = runtime.info()
    processor = first_match(["lscpu"], r"Model name:\s*(.*)")
    compiler = first_match(["cc", "--version"], r"(.*)")
    golly = first_match(["dpkg-query", "--show", "golly"], r"golly\s+([\d.]+)")
    tools = ", ".join(f"{name} {version(name)}" for name in TOOLS)
    text = (
        f"Measured on {info.threads} cores of a {processor} ({platform.machine()}, {info.isa}), "
        f"with {compiler}, Python {platform.python_version()}, {tools} and Golly {golly}."
    )
    return textwrap.fill(text, 100, break_on_hyphens=False)


def target_of(row):
    return float(row.target.rstrip("×") or 0)


def draw_chart(rows):
    figure = Figure(figsize=(10, 0.21 * len(rows) + 0.9), layout="constrained")
    axes = figure.subplots()
    places = range(len(rows))
    colors = [f"C{FAMILIES.index(row.family)}" for row in rows]
    axes.barh(places, [row.ratio - 1 for row in rows], left=1, color=colors, alpha=0.75)
    targets = [target_of(row) for row in rows]
    for place, row in enumerate(rows):
        end = 1.08 * max(row.ratio, target_of(row))
        axes.text(end, place, row.cells()[4], fontsize=7, va="center")
    axes.scatter(targets, places, marker="|", color="black", label="target", zorder=3)
    labels = [f"{row.work}: {row.against}".replace("`", "") for row in rows]
    axes.set_yticks(places, labels, fontsize=7)
    axes.set(xscale="log", xlabel="times as fast as the peer", ylim=(len(rows) - 0.4, -0.6))
    axes.xaxis.set_major_formatter("{x:,.0f}×")
    axes.axvline(1, color="black", linewidth=0.6)
    axes.set_xlim(0.9, 3 * max(row.ratio for row in rows))
    axes.legend(loc="upper right")
    figure.savefig(CHART, dpi=100, metadata={"Software": None})


def main():
    rows = sorted(results.load(), key=lambda row: FAMILIES.index(row.family))
    if missing := set(FAMILIES) - {row.family for row in rows}:
        raise SystemExit(f"the last run left out {', '.join(sorted(missing))}; run `make bench`")
    peers = [row for row in rows if row.table == "peers"]
    short = {"jobs": markdown(*headlines.jobs(peers)), "losses": markdown(*headlines.losses(peers))}
    tables = {
        name: table_of([row for row in rows if row.table == name], columns)
        for name, columns in TABLES.items()
    }
    for path, parts in {
        README: short,
        PAGE: short | tables | {"machine": describe_machine()},
    }.items():
        page = path.read_text("utf-8")
        for name, text in parts.items():
            page = replace(page, name, text)
        path.write_text(page, "utf-8")
    # A target below 1 sets one of our engines against another.
    draw_chart([row for row in peers if target_of(row) >= 1])


if __name__ == "__main__":
    main()
