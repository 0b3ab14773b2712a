"""Secrets for links, devices and the API. They are signed row ids, so none is ever stored."""

import base64
from typing import TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet
from django.utils.crypto import constant_time_compare, salted_hmac

M = TypeVar("M", bound=Model)
SIGNATURE_BYTES = 17


def token_for(purpose: str, row_id: UUID) -> str:
    signature = salted_hmac(f"token:{purpose}", row_id.bytes, algorithm="sha256").digest()
    return base64.urlsafe_b64encode(row_id.bytes + signature[:SIGNATURE_BYTES]).decode()


def id_in_token(purpose: str, token: str) -> UUID | None:
    try:
        row_id = UUID(bytes=base64.urlsafe_b64decode(token)[:16])
    except ValueError:
        return None
    return row_id if constant_time_compare(token, token_for(purpose, row_id)) else None


def row_in_token(purpose: str, token: str, rows: QuerySet[M]) -> M | None:
    row_id = id_in_token(purpose, token)
    return rows.filter(pk=row_id).first() if row_id else None
