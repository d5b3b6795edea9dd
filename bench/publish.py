"""`make bench-docs`: writes the last `make bench` into docs/performance.md, with a chart."""

import re
from pathlib import Path

from matplotlib.figure import Figure

from bench import results

PAGE = Path("docs/performance.md")
CHART = Path("docs/img/ratios.png")
FAMILIES = ("life", "vecmath", "raster", "words", "board", "runtime")

# The fields of each table, by their position in `Row.cells`, with their headers.
TABLES = {
    "peers": dict(enumerate(results.HEADERS)),
    "figures": {0: "Measurement", 1: "Value", 5: "Target"},
    "pyref": {0: "Work", 1: "Ours", 3: "`pyref`", 4: "Ratio"},
    "limits": {0: "Work", 1: "Ours", 2: "Bound", 3: "Its time", 4: "Our share of its speed"},
    "growth": {0: "Work", 1: "At that size", 3: "At ten times", 4: "Growth"},
}


def markdown(rows, columns):
    lines = [["Family", *columns.values()], ["---"] * (len(columns) + 1)]
    lines += [[row.family, *(row.cells()[column] for column in columns)] for row in rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def draw_chart(rows):
    figure = Figure(figsize=(10, 0.21 * len(rows) + 0.9), layout="constrained")
    axes = figure.subplots()
    places = range(len(rows))
    colors = [f"C{FAMILIES.index(row.family)}" for row in rows]
    bars = axes.barh(places, [row.ratio - 1 for row in rows], left=1, color=colors, alpha=0.75)
    axes.bar_label(bars, [row.cells()[4] for row in rows], padding=3, fontsize=7)
    targets = [float(row.target.rstrip("×")) for row in rows]
    axes.scatter(targets, places, marker="|", color="black", label="target", zorder=3)
    labels = [f"{row.work}: {row.against}".replace("`", "") for row in rows]
    axes.set_yticks(places, labels, fontsize=7)
    axes.set(xscale="log", xlabel="times as fast as the peer", ylim=(len(rows) - 0.4, -0.6))
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.axvline(1, color="black", linewidth=0.6)
    axes.margins(x=0.08)
    axes.legend(loc="upper right")
    figure.savefig(CHART, dpi=100, metadata={"Software": None})


def main():
    rows = sorted(results.load(), key=lambda row: FAMILIES.index(row.family))
    if missing := set(FAMILIES) - {row.family for row in rows}:
        raise SystemExit(f"the last run left out {', '.join(sorted(missing))}; run `make bench`")
    page = PAGE.read_text("utf-8")
    for name, columns in TABLES.items():
        table = markdown([row for row in rows if row.table == name], columns)
        old = re.search(f"(?s)<!-- {name} -->\n(.*?)<!-- end -->", page)
        page = f"{page[: old.start(1)]}{table}\n{page[old.end(1) :]}"
    PAGE.write_text(page, "utf-8")
    draw_chart([row for row in rows if row.table == "peers" and row.target])


if __name__ == "__main__":
    main()
