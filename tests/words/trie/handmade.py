"""Compiled dictionaries written as docs/reference/word-lists.md says, without the package."""

import struct
import zlib

LAST, WORD = 1, 2


def write(
    arcs, letters, words, scores=(50,), *, version=1, fold=0, empty=0, arc_bytes=4, language=b""
):
    """Each arc is (flags, letter index, node number)."""
    bits = max(len(letters) - 1, 0).bit_length()
    content = b"\x89FCWORD\n" + struct.pack(
        "<I4B4I", version, fold, empty, arc_bytes, 8, words, len(letters), len(arcs), len(scores)
    )
    content += language.ljust(8, b"\0") if version == 2 else b""
    content += b"".join(
        (flags | letter << 2 | node << 2 + bits).to_bytes(arc_bytes, "little")
        for flags, letter, node in arcs
    )
    content += struct.pack(f"<{len(letters)}I{len(scores)}q", *letters, *scores)
    return content + struct.pack("<I", zlib.crc32(content))


def doubling(levels):
    """The arcs for every string of two letters, up to this length."""
    return [(WORD | last, last, node) for node in range(levels) for last in (0, LAST)]
