"""One settings file for every size of installation; docs/admins.md lists the variables that it reads."""

from pathlib import Path
from typing import Any

import environ
from platformdirs import user_data_path

from apps.core.logs import is_news
from config.assets import fingerprint
from config.secret import secret_key

env = environ.Env()

_HERE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside this package; a checkout has them beside it.
ASSET_DIR = _HERE if (_HERE / "templates").is_dir() else _HERE.parent
DATA_DIR = Path(env.str("REMEMBERME_DATA_DIR", "") or user_data_path("rememberme")).expanduser().resolve()
SECRET_KEY_FILE = DATA_DIR / "secret.key"
SECRET_KEY = secret_key(SECRET_KEY_FILE)
BASE_URL = env.str("REMEMBERME_BASE_URL", "").rstrip("/")
DEFAULT_PORT = 8000
NETWORK_ADDRESS = env.str("REMEMBERME_NETWORK_ADDRESS", "")
REDIS_URL = env.str("REDIS_URL", "")
DEBUG = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.forms",
    "rest_framework",
    "leaflet",
    "apps.core",
    "apps.patients",
    "apps.media",
    "apps.ontology",
    "apps.ingestion",
    "apps.events",
    "apps.routines",
    "apps.questions",
    "apps.friendsourcing",
    "apps.wellbeing",
    "apps.reminiscence",
    "apps.archive",
    "apps.dashboard",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "apps.core.middleware.protect",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "config.urls"
FORM_RENDERER = "apps.core.forms.FormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "apps.patients.context.page_context",
            ]
        },
    }
]

DATABASES = {"default": env.db_url_config(env.str("DATABASE_URL", "") or "sqlite://")}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    if not env.str("DATABASE_URL", ""):
        DATABASES["default"]["NAME"] = DATA_DIR / "rememberme.sqlite3"
    DATABASES["default"]["OPTIONS"] = {
        # DEFERRED transactions fail at once when two processes write; IMMEDIATE ones queue.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # secure_delete: erased rows must not linger in free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
else:
    # The planner takes the visibility rules for heavy queries, and compiling them costs far more than running them.
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("options", "-c jit=off")
# Each phone's rate is counted here, and the default of 300 entries is fewer than a care group has.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 10_000}}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA_DIR / "media"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "apps.core.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := env.str("REMEMBERME_S3_BUCKET", ""):
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "endpoint_url": env.str("REMEMBERME_S3_ENDPOINT_URL", "") or None,
            "file_overwrite": False,
            "max_memory_size": 16 * 2**20,
        },
    }
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
DATA_UPLOAD_MAX_NUMBER_FILES = 500
MAX_REQUEST_BYTES = 8 * 2**30
BACKUP_DIR = Path(env.str("REMEMBERME_BACKUP_DIR", "") or DATA_DIR / "backups")
BEFORE_MIGRATING = "apps.archive.schedule.backup_make"

STATICFILES_DIRS = [ASSET_DIR / "static"]
STATIC_URL = f"/static/{fingerprint(ASSET_DIR / 'static')}/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 30 * 86400

AUTH_USER_MODEL = "patients.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
CSRF_FAILURE_VIEW = "apps.patients.views.errors.stale_form"
LOGIN_URL = "patients:sign_in"
SESSION_COOKIE_AGE = 30 * 86400

# The admin changes the address in a page, so apps.core.middleware checks the host instead.
ALLOWED_HOSTS = ["*"]
# Whose X-Forwarded-For and -Proto are believed. The default suits a proxy or tunnel on this machine.
TRUSTED_PROXY = env.str("REMEMBERME_TRUSTED_PROXY", "127.0.0.1")
if BASE_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 86400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

LANGUAGE_CODE = "en-gb"
LANGUAGES = [("en-gb", "English"), ("pt", "Português")]
TIME_ZONE = "UTC"
USE_TZ = True

OVERPASS_URL = env.str("REMEMBERME_OVERPASS_URL", "https://overpass-api.de/api/interpreter")
WIKIPEDIA_URL = env.str("REMEMBERME_WIKIPEDIA_URL", "https://{language}.wikipedia.org/w/api.php")
COMMONS_URL = env.str("REMEMBERME_COMMONS_URL", "https://commons.wikimedia.org/w/api.php")
TELEGRAM_API_URL = env.str("REMEMBERME_TELEGRAM_API_URL", "https://api.telegram.org")
FACEBOOK_API_URL = env.str("REMEMBERME_FACEBOOK_API_URL", "https://graph.facebook.com")
FACEBOOK_API_VERSION = env.str("REMEMBERME_FACEBOOK_API_VERSION", "v25.0")

LEAFLET_CONFIG = {"TILES": [], "RESET_VIEW": False}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["apps.patients.api_tokens.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "apps.core.api.Paging",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "apps.core.api.handle_error",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "RememberMe",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/v1/(patients/{patient_id}/)?",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "apps.core.logs.DiscreetFormatter"}},
    "filters": {"news": {"()": "django.utils.log.CallbackFilter", "callback": is_news}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet", "filters": ["news"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Their warnings repeat request paths and outside URLs, which hold secrets.
        name: {"handlers": [], "level": "ERROR"}
        for name in ("django", "django.request", "django.security", "urllib3", "waitress.queue")
    },
}
