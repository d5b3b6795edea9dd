"""Unpacks the LLVM OpenMP that the wheels for macOS and Windows carry, with its licence.

Usage: python scripts/fetch_libomp.py FOLDER [PLATFORM]

It needs conda-package-streaming. docs/design.md says why macOS gets so old a version.
"""

import hashlib
import platform
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.request import urlopen

from conda_package_streaming.extract import extract

CHANNEL = "https://conda.anaconda.org/conda-forge"
PLATFORMS = {"Darwin arm64": "osx-arm64", "Darwin x86_64": "osx-64", "Windows AMD64": "win-64"}
PACKAGES = {
    "osx-arm64": (
        "llvm-openmp-11.1.0-hf3c4609_1.tar.bz2",
        "29763e493e46801c416f2e75f20e9183719bde3b727d8983b1917a480b4076fe",
    ),
    "osx-64": (
        "llvm-openmp-11.1.0-hda6cdc1_1.tar.bz2",
        "1ebfeee2af90bcedf6b39c7290244e2aec0bda01ecf81b0d8d78ed405480c21c",
    ),
    "win-64": (
        "llvm-openmp-22.1.5-h4fa8253_1.conda",
        "7179e0266125c3333a097b399d0383734ee6c55fbadf332b447237a596e9698f",
    ),
}


def fetch(folder: Path, conda_platform: str) -> None:
    name, expected = PACKAGES[conda_platform]
    with urlopen(f"{CHANNEL}/{conda_platform}/{name}", timeout=60) as response:
        package = response.read()
    if (found := hashlib.sha256(package).hexdigest()) != expected:
        sys.exit(f"{name} has the SHA-256 {found}, and not {expected}")
    with tempfile.TemporaryDirectory() as scratch:
        archive, content = Path(scratch, name), Path(scratch, "content")
        archive.write_bytes(package)
        extract(archive, content)
        licence = min(path for path in content.glob("info/**/LICENSE*") if path.is_file())
        shutil.copy(licence, content / "LICENSE-libomp.txt")
        shutil.copytree(content, folder, dirs_exist_ok=True)


if __name__ == "__main__":
    machine = f"{platform.system()} {platform.machine()}"
    fetch(Path(sys.argv[1]), sys.argv[2] if sys.argv[2:] else PLATFORMS[machine])
