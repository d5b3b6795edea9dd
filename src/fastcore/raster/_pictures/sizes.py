"""The limit on a sprite's size, which every source checks before it copies a pixel."""


def check_size(width: int, height: int, max_side: int) -> None:
    if max(width, height) > max_side:
        raise ValueError(
            f"a sprite must be at most {max_side:,} pixels each way, not {width:,} by {height:,}"
        )
