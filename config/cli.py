import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # Our arrays are small; idle BLAS threads would only cost start-up time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With its own allocator, Arrow takes longer to claim fresh memory than to parse a table.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Whatever the product writes is readable by its owner alone.
    os.umask(0o077)
    if sys.argv[1:2] == ["stays"]:
        # It needs no app, and loading them all would take longer than a million fixes do.
        from apps.events.management.commands.stays import Command

        Command().run_from_argv(sys.argv)
        return
    from django.core.management import execute_from_command_line  # Reads the environment set above.

    execute_from_command_line(sys.argv)


if __name__ == "__main__":
    main()
