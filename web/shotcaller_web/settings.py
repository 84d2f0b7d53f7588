"""Django's settings, from the environment. Importing them writes nothing."""

from datetime import timedelta
from typing import Any

import dj_database_url
import django_stubs_ext

from shotcaller_web.environment import read_environment

# Lets annotations give type arguments to Django's classes.
django_stubs_ext.monkeypatch()

_given = read_environment()
_origin = str(_given.url).removesuffix(_given.url.path or "") if _given.url else None
_is_https = _given.url is not None and _given.url.scheme == "https"

DATA_FOLDER = _given.folder
PUBLIC_URL = _origin
REDIS_URL = _given.redis_url
LARGEST_FILE_BYTES = int(_given.largest_file)
TEAM_STORAGE_BYTES = int(_given.team_storage)
REQUESTS_PER_MINUTE = _given.requests_per_minute
LEASE = timedelta(seconds=_given.lease_seconds)
LOW_PRIORITY = _given.low_priority
PRIVATE_WEBHOOKS = _given.private_webhooks
METRICS_TOKEN = _given.metrics_token

DEBUG = False
SECRET_KEY = _given.secret_key or (
    _given.secret_file.read_text().strip() if _given.secret_file.exists() else ""
)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", _given.host]
if _given.url and _given.url.host:
    ALLOWED_HOSTS.append(_given.url.host)
CSRF_TRUSTED_ORIGINS = [_origin] if _origin else []
SESSION_COOKIE_NAME = "shotcaller_session"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _is_https
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if _is_https else 0
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 10

INSTALLED_APPS = [
    "shotcaller_web.pages",
    "shotcaller_web.accounts",
    "shotcaller_web.files",
    "shotcaller_web.projects",
    "shotcaller_web.footage",
    "shotcaller_web.edits",
    "shotcaller_web.jobs",
    "shotcaller_web.review",
    "shotcaller_web.learning",
    "shotcaller_web.webhooks",
    "shotcaller_annotation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "shotcaller_web.serving.middleware.recording",
    "shotcaller_web.serving.middleware.finishing",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "shotcaller_web.serving.middleware.EntryLimit",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "shotcaller_web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "shotcaller_web.pages.shell.context",
            ]
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
USE_I18N = False
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_sqlite = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_FOLDER / "database.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        "timeout": 30,
        # A transaction that first reads and then writes would otherwise fail rather than wait.
        "transaction_mode": "IMMEDIATE",
    },
}
DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(_given.database_url, conn_max_age=600, conn_health_checks=True)
    if _given.database_url
    else _sqlite
}

_folder = {
    "BACKEND": "shotcaller_web.files.folder.FolderStorage",
    "OPTIONS": {"location": DATA_FOLDER / "files"},
}
_bucket = {
    "BACKEND": "shotcaller_web.files.bucket.BucketStorage",
    "OPTIONS": {
        "bucket_name": _given.s3_bucket,
        "endpoint_url": _given.s3_endpoint,
    },
}
STORAGES = {
    "default": _bucket if _given.s3_bucket else _folder,
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_URL = "/sign-in/"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = LOGIN_URL
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By account alone, anyone could lock anyone out; by address alone, one typist locks an office out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "shotcaller_web.accounts.people.attempted_email"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "pages/locked_out.html"

CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "shotcaller_web.api.authentication.ByToken",
        "shotcaller_web.api.authentication.BySession",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["shotcaller_web.api.authentication.IsKnown"],
    "DEFAULT_THROTTLE_CLASSES": ["shotcaller_web.api.authentication.RateLimit"],
    "DEFAULT_PARSER_CLASSES": ["shotcaller_web.api.bodies.TextOnlyParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "shotcaller_web.api.bodies.AlwaysJson",
    "DEFAULT_PAGINATION_CLASS": "shotcaller_web.api.bodies.Pages",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "shotcaller_web.api.schema.Schema",
    "EXCEPTION_HANDLER": "shotcaller_web.api.errors.error_response",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Shotcaller",
    "DESCRIPTION": "Upload footage, start a job, and fetch the edit.",
    "VERSION": "1",
    "TAGS": [{"name": name} for name in ("projects", "uploads", "footage", "jobs", "edits")],
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": "%(levelname)s %(name)s %(message)s",
            "rename_fields": {"levelname": "level", "name": "logger"},
            "timestamp": "time",
        },
        "text": {"format": "%(asctime)s %(levelname)s %(message)s", "datefmt": "%H:%M:%S"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _given.log_format}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        **{
            name: {"level": _given.log_level.upper()}
            for name in ("shotcaller", "shotcaller_web", "shotcaller_workers")
        },
        "django": {"handlers": [], "level": "WARNING"},
        # Their warnings repeat the request log, with the secret part of a link left in.
        **{name: {"level": "ERROR"} for name in ("django.request", "django.security", "axes")},
        "waitress.queue": {"level": "ERROR"},
    },
}
