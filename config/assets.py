import zlib
from pathlib import Path


def fingerprint(folder: Path) -> str:
    """Changes whenever a file does, so that no browser keeps the styles and scripts of an earlier version."""
    checksum = 0
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"
