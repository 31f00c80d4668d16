"""Makes a wheel of the files that gather.cmake laid out. Usage: pack.py FOLDER OUTPUT_FOLDER"""

import platform
import subprocess
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

SYMBOL_INFO_OFFSET = 4  # in an Elf64_Sym
BINDING_WEAK, BINDING_UNIQUE = 2, 10


def weaken_unique_symbols(path: Path) -> None:
    """A unique symbol is shared by the whole process, which would tangle our C++ runtime with NumPy's."""
    data = bytearray(path.read_bytes())
    with path.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".dynsym").header
    for at in range(table.sh_offset + SYMBOL_INFO_OFFSET, table.sh_offset + table.sh_size, table.sh_entsize):
        if data[at] >> 4 == BINDING_UNIQUE:
            data[at] = BINDING_WEAK << 4 | data[at] & 15
    path.write_bytes(data)


def glibc_needed(path: Path) -> int:
    """The N of 2.N."""
    with path.open("rb") as file:
        section = ELFFile(file).get_section_by_name(".gnu.version_r")
        names = [version.name for _, versions in section.iter_versions() for version in versions] if section else []
    return max((int(name.split(".")[1]) for name in names if name.startswith("GLIBC_2.")), default=0)


def main(folder: Path, output: str) -> None:
    binaries = list(folder.glob("ochre/**/*.so*"))
    for path in binaries:
        weaken_unique_symbols(path)
    tag = f"cp311-abi3-manylinux_2_{max(map(glibc_needed, binaries))}_{platform.machine()}"
    (information,) = folder.glob("*.dist-info")
    (information / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: ochre\nRoot-Is-Purelib: false\nTag: {tag}\n")
    subprocess.run([sys.executable, "-I", "-m", "wheel", "pack", folder, "--dest-dir", output], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
