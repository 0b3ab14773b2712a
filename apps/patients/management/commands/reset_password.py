from argparse import ArgumentParser
from typing import Any

from apps.core import commands
from apps.core.addresses import who_can_open
from apps.core.errors import AppError
from apps.patients.accounts import invitation_url, password_reset_invite, username_of
from apps.patients.models import User


class Command(commands.Command):
    help = "Prints a one-time link that sets a new password and turns off the second factor."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        users = User.objects.filter(is_active=True)
        user = users.filter(username=username_of(username)).first()
        if user is None:
            known = ", ".join(users.values_list("username", flat=True)) or "none yet"
            raise AppError(f"No account is called {username}. The accounts are: {known}.")
        url = invitation_url(password_reset_invite(user=user))
        self.stdout.write(url)
        self.stderr.write(who_can_open(url), style_func=str)
