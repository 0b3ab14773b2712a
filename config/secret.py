import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def secret_key(path: Path) -> str:
    """The installation's key, made on first use. It signs links and encrypts channel secrets."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            # Linking is atomic, so processes that start together agree on one whole key.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
