"""A restore may bring another key, and every process must then start again with it."""

import os
import sys

from django.conf import settings

from config.secret import secret_key


def key_has_changed() -> bool:
    return secret_key(settings.SECRET_KEY_FILE) != settings.SECRET_KEY


def process_restart() -> None:
    os.execv(sys.executable, sys.orig_argv)
