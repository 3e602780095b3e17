"""Django settings. Everything an operator may change comes from the environment (docs/operations.md)."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ

from memory_site.lib import limits
from memory_site.lib.home import database_file, home_folder, last_address, secret_key

env = environ.Env()

HOME = home_folder()
# A wheel carries templates/ and static/ inside the package; a checkout keeps them beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

SITE_URL = (env.str("MEMORY_SITE_URL", "") or last_address(HOME)).rstrip("/")
EMBEDDING_MODEL = env.str("MEMORY_SITE_EMBEDDING_MODEL", "Xenova/all-MiniLM-L6-v2")
LOG_REQUESTS = env.bool("MEMORY_SITE_LOG_REQUESTS", True)
INDEX_BYTES = env.int("MEMORY_SITE_INDEX_MB", 256) * 2**20

DEBUG = env.bool("MEMORY_SITE_DEBUG", False)
SECRET_KEY = env.str("MEMORY_SITE_SECRET_KEY", "") or secret_key(HOME)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", urlsplit(SITE_URL).hostname or ""]
ALLOWED_HOSTS += env.list("MEMORY_SITE_HOSTS", default=[])
STALL_SECONDS = env.int("MEMORY_SITE_STALL_SECONDS", 30)  # a client that reads nothing for so long is dropped

INSTALLED_APPS = [
    "memory_site",
    "projects",
    "reviews",
    "learners",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "memory_site.lib.request_log.log_requests",
    "memory_site.lib.garbage.CollectGarbageMiddleware",
    "memory_site.lib.middleware.PagePolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "memory_site.lib.timezones.TimezoneMiddleware",
    "memory_site.lib.middleware.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "memory_site.lib.middleware.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "memory_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "memory_site.lib.render.filters",
                "projects.templatetags.navigation",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.tz",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "reviews.context_processors.waiting_count",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # no collectstatic step

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database_file(HOME)}}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["ENGINE"] = "memory_site.lib.backends.sqlite3"
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # A large write may hold 16 MB of pages until it commits. Afterwards its thread keeps only the usual 2 MB.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
        "PRAGMA cache_spill=4000",
    }
else:
    DATABASES["default"]["ENGINE"] = "memory_site.lib.backends.postgresql"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TIME_ZONE = "UTC"
USE_I18N = False
FORMAT_MODULE_PATH = "memory_site.formats"
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.MAX_BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 3 * limits.MAX_BATCH_SIZE  # a bulk decision in the admin sends two for each row

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ["UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword"]
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = int(timedelta(days=7).total_seconds())  # how long an invitation lasts
# Cookies are shared by every port of a host, so other local Django sites would overwrite the defaults.
SESSION_COOKIE_NAME = "memory_site_session"
CSRF_COOKIE_NAME = "memory_site_csrf"
CSRF_FAILURE_VIEW = "memory_site.server.views.csrf_failure"

AXES_FAILURE_LIMIT = limits.MAX_LOGIN_FAILURES
AXES_COOLOFF_TIME = timedelta(minutes=limits.LOGIN_PAUSE_MINUTES)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

if SITE_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz)$"]
    SECURE_HSTS_SECONDS = int(timedelta(days=365).total_seconds())
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
    AXES_CLIENT_IP_CALLABLE = "projects.views.accounts.address_behind_proxy"
    # HSTS for subdomains, and preloading, would bind hosts that are not this site's.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["projects.api.authentication.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["memory_site.lib.api.parsers.StrictJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "memory_site.lib.api.paging.Paging",
    "DEFAULT_SCHEMA_CLASS": "memory_site.lib.api.schema.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "memory_site.lib.api.problems.handle_exception",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Memory Site",
    "DESCRIPTION": "Agents propose, people approve, and only approved memory is served.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": r"/api/v1/projects/\{slug\}",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "POSTPROCESSING_HOOKS": [],  # choices stay inline, where a reader looks for them
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["routes"]}},
    "filters": {"routes": {"()": "memory_site.lib.request_log.RoutesNotPaths"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        "django.server": {"level": "INFO"},  # the request lines of `runserver`
        "axes": {"level": "ERROR"},
        "django": {"level": "WARNING"},
    },
}
