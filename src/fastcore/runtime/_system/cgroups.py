"""The limits that Linux control groups put on this process. OpenMP does not read them."""

import math
import os
from collections.abc import Iterator


def cpu_quota(root: str = "/") -> int | None:
    """The cores that this process may keep busy, rounded up, or None without a quota."""
    quotas = []
    for group in _groups("cpu", root):
        match _fields(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period] if quota.isdigit():
                quotas.append(math.ceil(int(quota) / int(period)))
    return min(quotas, default=None)


def memory_limit(root: str = "/") -> int | None:
    """The bytes that this process may use, or None without a limit."""
    limits = [
        int(limit)
        for group in _groups("memory", root)
        for limit in _fields(group, "memory.max", "memory.limit_in_bytes")
        if limit.isdigit()
    ]
    return min(limits, default=None)


def _groups(controller: str, root: str) -> Iterator[str]:
    """The folders of this process's group and of its ancestors, whose limits apply too."""
    for line in _read(f"{root}/proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        # Version 1 mounts a tree for each controller. Version 2 has one, and names none.
        mount = f"{root}/sys/fs/cgroup/{controller if controllers else ''}"
        parts = path.split("/")
        for depth in range(1, len(parts) + 1):
            yield mount + "/".join(parts[:depth])


def _fields(group: str, *names: str) -> list[str]:
    return [field for name in names for field in _read(f"{group}/{name}").split()]


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (pathlib would slow every import)
            return os.fsdecode(file.read())
    except OSError:
        return ""
