import os
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """A file is on the disk, whole, before any row can point to it."""

    def _save(self, name: str, content: Any) -> str:
        saved: str = super()._save(name, content)  # type: ignore[misc]
        with Path(self.path(saved)).open("rb+") as file:
            os.fsync(file.fileno())
        return saved


def patient_folder(patient_id: object) -> str:
    """Every stored file of a patient lies under this name, so that erasure and archives find them all."""
    return f"patients/{patient_id}"
