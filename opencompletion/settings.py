"""Settings come from the environment or a `.env` file; docs/settings.md lists them."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from opencompletion import https, logs
from opencompletion.datadir import open_data_dir, socket_dir
from opencompletion.environment import Environment

ENV = Environment()
if Path(".env").is_file():
    ENV.read_env(".env")

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates, static files and fixtures inside the package; a checkout has them beside it.
INSTALLED = (PACKAGE_DIR / "templates").is_dir()
BASE_DIR = PACKAGE_DIR if INSTALLED else PACKAGE_DIR.parent
FIXTURES_DIR = BASE_DIR / "fixtures"
DATA_DIR = open_data_dir(
    ENV.str("OPENCOMPLETION_DATA_DIR", "") or ("~/.local/share/opencompletion" if INSTALLED else BASE_DIR / "data")
)
SOCKET_DIR = socket_dir(DATA_DIR)
UNSANDBOX_PUBLIC_KEY = ENV.str("UNSANDBOX_PUBLIC_KEY", "")
UNSANDBOX_SECRET_KEY = ENV.str("UNSANDBOX_SECRET_KEY", "")
UNSANDBOX_URL = ENV.str("UNSANDBOX_URL", "").strip().rstrip("/") or "https://api.unsandbox.com"
UNSANDBOX_RUNS_AT_ONCE = ENV.int("UNSANDBOX_RUNS_AT_ONCE", 4, least=1)
UNSANDBOX_SCRIPTS = ENV.bool("UNSANDBOX_SCRIPTS", False)  # Activity scripts see students' answers.

SECRET_KEY = ENV.str("SECRET_KEY", "") or (DATA_DIR / "secret_key").read_text()
NEW_KEY = ENV.str("OPENCOMPLETION_NEW_KEY", "").strip()
DEBUG = ENV.bool("OPENCOMPLETION_DEBUG", False)
# Where other devices reach the site. `serve --host` works it out.
NETWORK_URL = ENV.str("OPENCOMPLETION_NETWORK_URL", "").rstrip("/")

INSTALLED_APPS = [
    "opencompletion",
    "reports",
    "rooms",
    "mastery",
    "activities",
    "people",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_rq",
    "django_ace",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "people.throttle.Middleware",
]
ROOT_URLCONF = "opencompletion.urls"
ASGI_APPLICATION = "opencompletion.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DATABASES: dict[str, dict[str, Any]] = {
    "default": ENV.db_url("DATABASE_URL")
    if ENV.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "db.sqlite3"}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL",
    }
elif DATABASES["default"]["ENGINE"].endswith("postgresql"):
    DATABASES["default"]["ENGINE"] = "opencompletion.postgres"
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 5,
        **DATABASES["default"].get("OPTIONS", {}),
        # The pool tries to reconnect less and less often, so it soon gives up, and the next page starts it afresh.
        "pool": {"min_size": 1, "max_size": ENV.int("DATABASE_POOL_SIZE", 12, least=1), "reconnect_timeout": 2},
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

PRIVATE_REDIS = not ENV.str("REDIS_URL", "")
REDIS_SOCKET = SOCKET_DIR / "redis.sock"
REDIS_URL = f"unix://{REDIS_SOCKET}" if PRIVATE_REDIS else ENV.str("REDIS_URL")
RQ_QUEUES = {name: {"URL": REDIS_URL} for name in ("turns", "text", "chat", "code", "bulk")}
RQ_SHOW_ADMIN_LINK = False  # Its pages would be open to every teacher.
CHANNEL_LAYERS = {
    "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
}

MODELS = {
    f"MODEL_{match[1]}": {
        "url": ENV.ENVIRON[match[0]].strip(),
        "key": ENV.ENVIRON.get(f"MODEL_API_KEY_{match[1]}", "").strip(),
        "name": ENV.ENVIRON.get(f"MODEL_NAME_{match[1]}", "").strip() or "model",
    }
    for variable in sorted(ENV.ENVIRON)
    if (match := re.fullmatch(r"MODEL_ENDPOINT_(\d+)", variable)) and ENV.ENVIRON[variable].strip()
}
MODEL_TIMEOUT = ENV.float("MODEL_TIMEOUT", 120)
MODEL_REASONING_EFFORT = ENV.str("MODEL_REASONING_EFFORT", "low").strip()
MODEL_REASONING_HEADROOM = ENV.int("MODEL_REASONING_HEADROOM", 2048)
MODEL_CONTEXT_TOKENS = ENV.int("MODEL_CONTEXT_TOKENS", 8192)
MODEL_CHATS_AT_ONCE = ENV.int("MODEL_CHATS_AT_ONCE", 8, least=1)
MODEL_FOR_PLANNING = ENV.str("MODEL_FOR_PLANNING", "").strip()
MODEL_FOR_DRAFTING = ENV.str("MODEL_FOR_DRAFTING", "").strip()
MODEL_FOR_HEAVY_DRAFTING = ENV.str("MODEL_FOR_HEAVY_DRAFTING", "").strip()
MODEL_CALIBRATIONS = {
    f"MODEL_{match[1]}": ENV.float(variable)
    for variable in ENV.ENVIRON
    if (match := re.fullmatch(r"MODEL_CALIBRATION_(\d+)", variable)) and ENV.ENVIRON[variable].strip()
}
MODEL_CALLS_AT_ONCE = {
    f"MODEL_{match[1]}": ENV.int(variable, least=1)
    for variable in ENV.ENVIRON
    if (match := re.fullmatch(r"MODEL_CALLS_AT_ONCE_(\d+)", variable)) and ENV.ENVIRON[variable].strip()
}
IMAGE_MODELS = {
    f"MODEL_{match[1]}": ENV.ENVIRON[variable].strip()
    for variable in ENV.ENVIRON
    if (match := re.fullmatch(r"MODEL_IMAGE_NAME_(\d+)", variable))
}
BUILTIN_MODEL = ENV.str("BUILTIN_MODEL", "")
EMBEDDING_MODEL = ENV.str("EMBEDDING_MODEL", "Xenova/all-MiniLM-L6-v2").strip()
ENTAILMENT_MODEL = ENV.str("ENTAILMENT_MODEL", "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli").strip()
BUILTIN_MODEL_SOCKET = SOCKET_DIR / "model.sock"

AUTH_USER_MODEL = "people.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
# A guest's session is their only key to their work, so it lasts a school year.
SESSION_COOKIE_AGE = 365 * 24 * 3600

# Hosts whose pictures an activity may show; any other picture becomes a link.
IMAGE_HOSTS = ENV.list("IMAGE_HOSTS", default=[])
CONTENT_SECURITY_POLICY: dict[str, Any] = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", *IMAGE_HOSTS],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LANGUAGE_CODE = "en-gb"
LANGUAGES = [("en-gb", "English"), ("es", "Español")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
FORMAT_MODULE_PATH = "opencompletion.formats"
LANGUAGE_COOKIE_AGE = SESSION_COOKIE_AGE
LANGUAGE_COOKIE_SAMESITE = "Lax"
TIME_ZONE = ENV.str("TIME_ZONE", "") or "UTC"
TIME_ZONE_IS_FIXED = bool(ENV.str("TIME_ZONE", ""))  # Otherwise the settings page chooses it.

OTHER_EMAIL_BACKEND = ENV.str("EMAIL_BACKEND", "")
EMAIL_BACKEND = OTHER_EMAIL_BACKEND or "people.mail.Backend"
EMAIL_FILE_PATH = ENV.str("EMAIL_FILE_PATH", "") or DATA_DIR / "mail"
EMAIL_HOST = ENV.str("EMAIL_HOST", "")
EMAIL_PORT = ENV.int("EMAIL_PORT", 25)
EMAIL_HOST_USER = ENV.str("EMAIL_HOST_USER", "")
EMAIL_HOST_PASSWORD = ENV.str("EMAIL_HOST_PASSWORD", "")
EMAIL_USE_TLS = ENV.bool("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = ENV.bool("EMAIL_USE_SSL", False)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = ENV.str("DEFAULT_FROM_EMAIL", "") or "opencompletion@localhost"

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
# Served from where they are, so there is no collecting step.
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = DEBUG
MEDIA_ROOT = DATA_DIR / "files"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "opencompletion.disk.Storage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
S3_BUCKET, _, S3_FOLDER = ENV.str("S3_BUCKET", "").strip().removeprefix("s3://").strip("/").partition("/")
if S3_BUCKET:
    if not (find_spec("storages") and find_spec("boto3")):
        raise ImproperlyConfigured('S3_BUCKET needs two more packages: pip install "django-storages[s3]"')
    STORAGES["default"] = {
        "BACKEND": "opencompletion.s3.Storage",
        "OPTIONS": {
            "bucket_name": S3_BUCKET,
            "location": S3_FOLDER,
            "endpoint_url": ENV.str("S3_ENDPOINT", "").strip() or None,
        },
    }
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024 * 1024

LOGGING = logs.configuration(ENV)
globals().update(https.settings_for(ENV))
