from csp.decorators import csp_update
from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView

from memory_site.server import connect, first_account, mcp, views

api = [
    path("", include(urls))
    for urls in ["projects.api.urls", "reviews.api.urls", "learners.api.urls", "memory_site.server.overview.api"]
]
# Swagger UI styles itself inline. Inline script stays forbidden.
with_inline_styles = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})
api_docs = login_not_required(with_inline_styles(TemplateView.as_view(template_name="api_reference.html")))

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("readyz", views.readyz, name="readyz"),
    path("mcp", mcp.serve, name="mcp"),
    path("p/<slug:slug>/keys/connect/", connect.connect, name="connect"),
    path("setup/<token>/", first_account.create, name="setup"),
    path("", include("projects.urls")),
    path("", include("reviews.urls")),
    path("p/<slug:slug>/", include("memory_site.server.overview.views")),
    path("p/<slug:slug>/learners/", include("learners.urls")),
    path("api/v1/projects/<slug:slug>/", include((api, "api"))),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/v1/docs/", api_docs, name="api-docs"),
    path("admin/", admin.site.urls),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error

admin.site.site_header = admin.site.site_title = "Memory Site admin"
