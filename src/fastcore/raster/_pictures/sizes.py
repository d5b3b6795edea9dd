"""The limit on a sprite's size, which every source checks before it copies a pixel."""

MAX_SIDE = 32_000


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise ValueError(
            f"a sprite must be at most {MAX_SIDE:,} pixels each way, not {width:,} by {height:,}"
        )
