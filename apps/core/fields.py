import base64
from typing import TYPE_CHECKING, Any

from django.db import models
from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


def _cipher() -> "Fernet":
    from cryptography.fernet import Fernet  # Slow to import, and most commands hold no secret.

    return Fernet(base64.urlsafe_b64encode(salted_hmac("encrypted-field", "", algorithm="sha256").digest()))


class EncryptedTextField(models.TextField):
    """For secrets that must be read back, such as a channel's token. It cannot be searched."""

    def get_prep_value(self, value: Any) -> Any:
        return _cipher().encrypt(value.encode()).decode() if value else value

    def from_db_value(self, value: str | None, *_: Any) -> str | None:
        return _cipher().decrypt(value).decode() if value else value
