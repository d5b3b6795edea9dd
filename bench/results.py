"""The rows of the benchmark's tables, as `make bench` prints and stores them."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

RESULTS = Path("build/bench.json")
HEADERS = ("Work", "Ours", "Against", "Theirs", "Ratio", "Target")


@dataclass
class Row:
    family: str
    table: str  # "peers", "pyref", "growth", "limits", "cores" or "figures"
    work: str
    ours: str
    against: str = ""
    theirs: str = ""
    ratio: float | None = None
    target: str = ""
    met: bool = True
    lower_bound: bool = False  # The peer was stopped, so its time and the ratio are at least these.

    def cells(self):
        ratio = "" if self.ratio is None else times(self.ratio)
        target = self.target if self.met else f"{self.target} (missed)"
        theirs = self.theirs
        if self.lower_bound:
            theirs, ratio = theirs and f"≥ {theirs}", f"≥ {ratio}"
        return self.work, self.ours, self.against, theirs, ratio, target


def times(ratio):
    return f"{ratio:,.0f}×" if ratio >= 99.5 else f"{ratio:#.3g}×"


def save(rows):
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps([asdict(row) for row in rows], indent=1))


def load():
    return [Row(**fields) for fields in json.loads(RESULTS.read_text())]
