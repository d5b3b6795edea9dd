"""Golly's zip files, which hold patterns and the rules that they need. Scripts are left alone."""

import gzip
import zipfile
import zlib
from io import BytesIO
from pathlib import PurePosixPath

from fastcore.life._rules.files import sections
from fastcore.life._rules.files.library import best_match
from fastcore.life._rules.files.sections import RuleFile
from fastcore.runtime.checks import brief

_PATTERNS = ".rle", ".mc", ".cells", ".lif", ".life", ".mcl", ".l"
_MOST_LISTED = 20
_MOST_ABOVE = 8
_DAMAGE = (
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OverflowError,
    ValueError,
)


class Archive:
    """A zip in memory. It is also a `Location` of rules."""

    def __init__(self, content: bytes, name: str, limit: int) -> None:
        self._name, self._limit, self._folder = name, limit, PurePosixPath()
        try:
            self._zip = zipfile.ZipFile(BytesIO(content))
        except _DAMAGE as error:
            raise ValueError(f"{name}: the zip is damaged ({brief(str(error))})") from None
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > limit:
            raise ValueError(f"{name}: unpacks to more than the limit of {limit:,} bytes")
        # macOS adds a hidden file of attributes for each real one.
        self._members = [
            member.filename
            for member in members
            if not (member.filename.endswith("/") or _base(member.filename).startswith("."))
        ]

    def pattern(self, member: str | None) -> tuple[bytes, str]:
        """The content of the only pattern or of the one named, and what messages call it."""
        patterns = self._ending(_PATTERNS) or self._ending((".txt",))
        chosen = patterns
        if member is not None:
            chosen = [name for name in self._members if name == member]
            chosen = chosen or [name for name in self._members if _base(name) == member]
        if len(chosen) == 1:
            self._folder = _path(chosen[0]).parent
            return self._read(chosen[0], self._limit), self._origin(chosen[0])
        listed = chosen or patterns
        if not listed:
            raise ValueError(f"{self._name}: holds no pattern file, and scripts are not run")
        names = ", ".join(map(repr, listed[:_MOST_LISTED])) + ", ..." * (len(listed) > _MOST_LISTED)
        fault = f"holds {len(chosen)} patterns" if chosen else f"has no member {brief(member)}"
        raise ValueError(f"{self._name}: {fault}; name one of these as the member: {names}")

    def get(self, name: str) -> RuleFile | None:
        """The file nearest to the pattern: in its folder, in one above that, or anywhere."""
        members = {_path(each): each for each in self._ending(sections.SUFFIXES)}
        places = self._folder, *self._folder.parents[:_MOST_ABOVE]
        near = (best_match(name, (p for p in members if p.parent == place)) for place in places)
        if not (path := next(filter(None, near), None) or best_match(name, members)):
            return None
        content = self._read(members[path], sections.MAX_BYTES)
        file = sections.split_file(content, path, self._origin(members[path]))
        return file._replace(name=path.stem)

    def __str__(self) -> str:
        return self._name

    def _ending(self, suffixes: tuple[str, ...]) -> list[str]:
        return [n for n in self._members if n.lower().removesuffix(".gz").endswith(suffixes)]

    def _origin(self, member: str) -> str:
        return f"{self._name}, member {member!r}"

    def _read(self, member: str, limit: int) -> bytes:
        info, origin = self._zip.getinfo(member), self._origin(member)
        # zipfile unpacks the other methods without a bound on what one call gives.
        if info.flag_bits & 1 or info.compress_type not in (
            zipfile.ZIP_STORED,
            zipfile.ZIP_DEFLATED,
        ):
            raise ValueError(f"{origin}: is encrypted or not deflated; unpack it first")
        try:
            with self._zip.open(info) as file:
                gzipped = member.lower().endswith(".gz")
                content = (gzip.GzipFile(fileobj=file) if gzipped else file).read(limit + 1)
        except _DAMAGE as error:
            raise ValueError(f"{origin}: the data is damaged ({brief(str(error))})") from None
        if len(content) > limit:
            raise ValueError(f"{origin}: holds more than the limit of {limit:,} bytes")
        return content


def _path(member: str) -> PurePosixPath:
    return PurePosixPath(member.replace("\\", "/"))


def _base(member: str) -> str:
    return member.replace("\\", "/").rpartition("/")[2]
