from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from apps.core.errors import AppError


class Command(BaseCommand):
    """Fails with one clear line."""

    requires_system_checks: list[str] = []
    uses_database = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.uses_database:
                from apps.core.database import database_prepare  # The migration machinery is slow to import.

                database_prepare()
            return super().execute(*args, **options)
        except (AppError, OSError, DatabaseError) as error:
            raise CommandError(" ".join(str(error).split())) from error
