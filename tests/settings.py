import atexit
import os
import shutil
import tempfile

# Never the real data folder, whatever the shell has set.
os.environ["REMEMBERME_DATA_DIR"] = tempfile.mkdtemp(prefix="rememberme-test-")
os.environ.pop("REMEMBERME_BASE_URL", None)
atexit.register(shutil.rmtree, os.environ["REMEMBERME_DATA_DIR"], ignore_errors=True)

from config.settings import *  # noqa: F403
from config.settings import DATA_DIR, DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Finds static files on demand, not in a scan for every test client.
WHITENOISE_AUTOREFRESH = True
DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in use: threads of a live server cannot share a database in memory safely.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
# No test may leave this machine; those that need a service point these at a local fake.
TELEGRAM_API_URL = FACEBOOK_API_URL = OVERPASS_URL = WIKIPEDIA_URL = COMMONS_URL = ""
