"""What the OpenAPI schema cannot learn from the views."""

import re
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse

from shotcaller_web.api.errors import ErrorSerializer

ACTIONS = {
    "list": "List",
    "retrieve": "Get one",
    "create": "Make one",
    "partial_update": "Change one",
    "destroy": "Delete one",
}


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        filters = getattr(self.view, "filters", None)
        return [filters] if filters and self.view.action == "list" else []  # type: ignore[attr-defined]

    def get_summary(self) -> str:
        """The first sentence of the method's own docstring, or else what it does in a word."""
        action = getattr(self.view, "action", self.method.lower())
        text = getattr(self.view, action).__doc__ or ACTIONS[action]
        return re.split(r"\.\s", f"{text} ")[0]

    def get_operation_id(self) -> str:
        return super().get_operation_id().replace(".", "")

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        error = OpenApiResponse(ErrorSerializer, "The request was refused, or failed.")
        errors = self._get_response_for_code(error, "4XX", ["application/json"])  # type: ignore[no-untyped-call]
        return super()._get_response_bodies(direction) | {"4XX": errors, "5XX": errors}


class _Token(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "shotcaller_web.api.authentication.ByToken"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class _Session(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "shotcaller_web.api.authentication.BySession"
    name = "session"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "apiKey", "in": "cookie", "name": "shotcaller_session"}


class _Password(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "shotcaller_web.api.authentication.ByPassword"
    name = "password"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "basic"}
