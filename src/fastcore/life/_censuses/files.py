"""A census as JSON, with the keys that `fastcore census --json` prints."""

import json
import os
import re
import sys
from contextlib import suppress
from typing import Any

from fastcore.life._censuses.records import MAX_START, Record, record_of
from fastcore.life._objects.conventions import commonest_first
from fastcore.life._objects.counting import SAMPLES
from fastcore.life._objects.soups import SYMMETRIES
from fastcore.life._rules.rule import Rule, parse_rule
from fastcore.runtime.checks import brief, choice, integer
from fastcore.runtime.files import StrPath, read_bytes, write_file

MAX_BYTES = 1 << 28

_CODE = re.compile("[0-9A-Za-z_]+")
_KINDS: dict[type, str] = {str: "text", list: "a list", dict: "an object"}


def write(path: StrPath, fields: dict[str, Any]) -> None:
    with suppress(ValueError):  # The file of its rule may be on another machine.
        if source := parse_rule(fields["rule"]).source:
            fields = fields | {"rule_source": source}
    content = json.dumps(fields).encode() + b"\n"
    if len(content) > MAX_BYTES:
        raise ValueError(f"{path}: the census is over the limit of {MAX_BYTES:,} bytes")
    write_file(path, [content])


def read(path: StrPath) -> dict[str, Any]:
    """The fields of a `Census`."""
    content, name = read_bytes(path, limit=MAX_BYTES), os.fspath(path)
    try:
        return _fields(json.loads(content))
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{name}, line {error.lineno}: this is not the JSON of one census, or it is cut short "
            f"({error.msg})"
        ) from None
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"{name}: this is not a census: {error}") from None


def _fields(stored: Any) -> dict[str, Any]:
    _checked("the file", stored, dict)
    for key in "rule", "symmetry", "soups", "counts", "samples":
        if key not in stored:
            raise ValueError(f"it has no {key!r}")
    soups = integer("soups", stored["soups"], low=0)
    counts, samples = (_checked(key, stored[key], dict) for key in ("counts", "samples"))
    for code, count in counts.items():
        if not _CODE.fullmatch(code):
            raise ValueError(f"{brief(code)} is not an object's code")
        integer(f"the count of {brief(code)}", count, low=1)
        if not _checked(f"the samples of {brief(code)}", samples.get(code), list):
            raise ValueError(f"{brief(code)} has no sample")
    counts = commonest_first(counts)
    return {
        "rule": _rule(stored),
        "symmetry": choice("symmetry", stored["symmetry"], SYMMETRIES),
        "soups": soups,
        "counts": counts,
        "samples": {
            code: tuple(_checked("a sample", text, str) for text in samples[code][:SAMPLES])
            for code in counts
        },
        "record": _record(stored, soups),
    }


def _rule(stored: dict[str, Any]) -> str:
    if "rule_source" in stored:
        return Rule.from_text(_checked("rule_source", stored["rule_source"], str)).label
    name: str = _checked("rule", stored["rule"], str)
    with suppress(ValueError):  # The counts are still of use without the rule's file.
        return parse_rule(name).label
    return name


def _record(stored: dict[str, Any], soups: int) -> Record:
    """Version 0.2.0 printed no record, but its seed and its start tell the same."""
    only = [[stored["seed"], stored.get("start", 0), soups]] if "seed" in stored else []
    runs = []
    for run in _checked("record", stored.get("record", only), list):
        if len(_checked("a run of the record", run, list)) != 3:
            raise ValueError(f"a run of the record is [seed, start, soups], not {brief(run)}")
        start = integer("start", run[1], low=0, high=MAX_START + sys.maxsize)
        count = integer("a run's soups", run[2], low=0, high=MAX_START)
        runs.append((_checked("seed", run[0], str), start, count))
    if sum(count for _, _, count in runs) > soups:
        raise ValueError("its record holds more soups than it has counted")
    return record_of(runs)


def _checked(name: str, value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must hold {_KINDS[kind]}, not {brief(value)}")
    if isinstance(value, str):
        value.encode()  # JSON can spell half of a surrogate pair, which is no text.
    return value
