import os
import sys

# These need no model, and loading every app would take longer than their work does.
WITHOUT_APPS = {"stays": "apps.events", "activity": "apps.wellbeing"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # Our arrays are small; idle BLAS threads would only cost start-up time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With its own allocator, Arrow takes longer to claim fresh memory than to parse a table.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Whatever the product writes is readable by its owner alone.
    os.umask(0o077)
    from django.core import management  # Reads the environment set above.

    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if name in WITHOUT_APPS:
        management.load_command_class(WITHOUT_APPS[name], name).run_from_argv(sys.argv)
    else:
        management.execute_from_command_line(sys.argv)


if __name__ == "__main__":
    main()
