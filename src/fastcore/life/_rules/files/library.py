"""Finds a rule's file by its name, and makes a `Definition` of it."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple, Protocol, TypeAlias, TypeVar

from fastcore.life._rules.files import sections, tables, trees
from fastcore.life._rules.files.sections import NAME, RuleFile, Section
from fastcore.life._rules.forms.definition import Definition
from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._rules.notations import wireworld
from fastcore.runtime.checks import brief
from fastcore.runtime.files import StrPath, read_bytes

AnyPath = TypeVar("AnyPath", bound=PurePath)
Folders: TypeAlias = StrPath | Iterable[StrPath] | None


class Location(Protocol):
    """A place that may hold rule files. `str` says where."""

    def get(self, name: str) -> RuleFile | None: ...


Locations: TypeAlias = Sequence[Location]


class Folder(NamedTuple):
    path: Path

    def get(self, name: str) -> RuleFile | None:
        path = self.path / f"{name}.rule"
        with suppress(OSError):
            found = _as_stored(path) if path.is_file() else best_match(name, self.path.iterdir())
            path = found or path
        if not os.path.isfile(path):  # noqa: PTH113 (it raises no OSError)
            return None
        content = read_bytes(path, limit=sections.MAX_BYTES)
        return sections.split_file(content, path, str(path))._replace(name=path.stem)

    def __str__(self) -> str:
        return str(self.path)


class OneFile(NamedTuple):
    """One rule, which takes the place of any other of its name, built in or not."""

    file: RuleFile

    def get(self, name: str) -> RuleFile | None:
        return self.file if name.lower() == self.file.name.lower() else None

    def __str__(self) -> str:
        return self.file.about.origin


def read_file(path: StrPath) -> RuleFile:
    content = read_bytes(path, limit=sections.MAX_BYTES)
    return sections.split_file(content, _as_stored(Path(path)), os.fspath(path))


def _as_stored(path: Path) -> Path:
    """A file's path with its name as the folder lists it, where other spellings open it too."""
    with suppress(OSError):
        if path.with_name(path.name.swapcase()).exists():
            names = os.listdir(path.parent)  # noqa: PTH208 (a folder of patterns may be large)
            alike = [name for name in names if name.lower() == path.name.lower()]
            if len(alike) == 1:
                return path.with_name(alike[0])
    return path


def best_match(name: str, paths: Iterable[AnyPath]) -> AnyPath | None:
    """Case is ignored if it must be, as it is on the systems where most patterns are written."""
    wanted = [name.lower() + suffix for suffix in sections.SUFFIXES]
    return min(
        (path for path in paths if path.name.lower() in wanted),
        key=lambda path: (wanted.index(path.name.lower()), path.stem != name, path),
        default=None,
    )


def given(rules: Folders) -> list[Location]:
    """What a user passed as `rules=`. A path that is missing raises FileNotFoundError."""
    paths = [rules] if isinstance(rules, str | os.PathLike) else [] if rules is None else rules
    try:
        places = [Path(path) for path in paths]
    except TypeError:
        raise TypeError(f"rules must be a folder or a list of them, not {brief(rules)}") from None
    return [Folder(path) if path.is_dir() else OneFile(read_file(path)) for path in places]


def installed() -> list[Location]:
    """The folders of FASTCORE_RULES, and then Golly's: the user's own, and those it comes with."""
    folders = [Path(p) for p in os.environ.get("FASTCORE_RULES", "").split(os.pathsep) if p]
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises if there is none)
    if sys.platform == "win32":
        folders.append(home / "AppData/Roaming/Golly/Rules")
    elif sys.platform == "darwin":
        folders.append(home / "Library/Application Support/Golly/Rules")
        folders += sorted(Path("/Applications").glob("[Gg]olly*/Rules"), reverse=True)
    else:
        folders += home / ".golly/Rules", Path("/usr/share/golly/Rules")
    for program in filter(None, map(shutil.which, ("golly", "bgolly"))):
        beside = Path(program).resolve().parent
        folders += filter(Path.is_dir, (beside / "Rules", beside.parent / "share/golly/Rules"))
    return [Folder(folder) for folder in dict.fromkeys(folders)]


class RuleFinder:
    """The locations that come before the installed ones, and what each name has led to."""

    def __init__(self, near: Locations = ()) -> None:
        self.near = near
        self._found: dict[str, Definition | None] = {}

    def in_place_of_built_in(self, name: str) -> Definition | None:
        """A file that was named or carried may define any name, and one that is near, WireWorld."""
        if any(isinstance(location, OneFile) and location.get(name) for location in self.near):
            return self._once(name, lambda: find(name, self.near))
        return self._once(name, lambda: self._wireworld(name)) if wireworld.parse(name) else None

    def anywhere(self, name: str) -> Definition | None:
        return (
            self._once(name, lambda: find(name, self.locations())) if NAME.fullmatch(name) else None
        )

    def locations(self) -> Locations:
        return [*self.near, *installed()]

    def _once(self, name: str, look: Callable[[], Definition | None]) -> Definition | None:
        if not self._found.get(name):
            self._found[name] = look()
        return self._found[name]

    def _wireworld(self, name: str) -> Definition | None:
        built_in, found = wireworld.parse(name), find(name, self.near)
        if built_in and found and wireworld.is_it(found):
            return built_in._replace(colors=found.colors or built_in.colors)
        return found or built_in


def find(name: str, locations: Locations) -> Definition | None:
    """The first file with transitions. As in Golly, an earlier one without may give the colours,
    and failing that `Prefix-shared.rule` gives those of `Prefix-anything`."""
    if not NAME.fullmatch(name):
        return None
    colors = None
    for file in _files(name, locations):
        colors = colors or file.colors
        if file.transitions:
            if not colors and (prefix := name.rpartition("-")[0]):
                colors = next((each.colors for each in _files(f"{prefix}-shared", locations)), None)
            return define(file._replace(colors=colors))
    return None


def _files(name: str, locations: Locations) -> Iterator[RuleFile]:
    return filter(None, (location.get(name) for location in locations))


def define(file: RuleFile) -> Definition:
    name, about, transitions, colors = file
    if not NAME.fullmatch(name):
        raise about.error(
            about.line,
            "a rule's name is one word of up to 200 characters, without / \\ or :, a first . or #, "
            f"or a , or ; at its end or before a key=; not {brief(name)}",
        )
    if not transitions:
        raise about.error(about.line, "no @TABLE or @TREE follows; the file may be cut short")
    neighbourhood, diagram = _compiled(transitions)
    return Definition(
        name,
        diagram.states,
        neighbourhood,
        diagram.as_truth_table() if diagram.states == 2 else diagram,
        sections.read_colors(colors, diagram.states) if colors else (),
        f"@RULE {name}{about.body.rstrip()}\n{transitions}{colors or ''}",
    )


@lru_cache(maxsize=8)
def _compiled(section: Section) -> tuple[str, Diagram]:
    return tables.read(section) if section.kind == "TABLE" else trees.read(section)
