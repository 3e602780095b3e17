"""Which keys may call an endpoint at all. What each role may then do is for the actions to check."""

from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from memory_site.lib.errors import NotFound
from projects.api.authentication import actor_of


class IsProjectKey(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        if actor_of(request).project.slug != view.kwargs["slug"]:
            raise NotFound()  # an outsider must not learn that the project exists
        return True


class IsNotLearnerKey(BasePermission):
    message = "This key reaches only its learner's records and conversations."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return not actor_of(request).learner
