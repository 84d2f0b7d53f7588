"""The one shape of every error."""

import logging
from collections.abc import Iterator

from django.core import exceptions as django
from django.db import IntegrityError
from django.http import Http404, HttpRequest, JsonResponse
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from shotcaller.errors import InputError
from shotcaller_web.files.paths import without_server_paths
from shotcaller_web.outages import absent_store, is_full_disk
from shotcaller_web.refusals import RefusalError

NOT_FOUND = "There is no such thing, or it belongs to another team."

logger = logging.getLogger(__name__)


class ProblemSerializer(serializers.Serializer[object]):
    def get_fields(self) -> dict[str, serializers.Field]:  # type: ignore[type-arg]
        texts = serializers.ListField(child=serializers.CharField())
        return {
            "code": serializers.CharField(help_text="For programs, as in `not_found`."),
            "message": serializers.CharField(help_text="For people."),
            "fields": serializers.DictField(child=texts, help_text="What is wrong with each."),
        }


class ErrorSerializer(serializers.Serializer[object]):
    error = ProblemSerializer()


def error_response(error: Exception, context: object) -> Response:
    if isinstance(error, django.ValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    if isinstance(error, exceptions.ValidationError):
        fields: dict[str, list[str]] = {}
        for name, text in _problems(error.detail):
            fields.setdefault(name, []).append(text)
        name, (text, *_) = next(iter(fields.items()))
        fields.pop("", None)
        return Response(_body("invalid", f"{name}: {text}" if name else text, fields), 400)
    status, code, message = _described(error)
    if status >= 500 and not isinstance(error, RefusalError):
        logger.error("A request failed", exc_info=error)
    headers = error.headers if isinstance(error, RefusalError) else {}
    if status == 401:
        headers = {"WWW-Authenticate": "Bearer"}
    return Response(_body(code, message), status, headers=headers)


def no_such_address(request: HttpRequest) -> JsonResponse:
    hint = "" if request.path.endswith("/") else " Most end in a slash."
    message = f"The API has no such address.{hint} They are listed at /api/docs/."
    return JsonResponse(_body("not_found", message), status=404)


def _body(code: str, message: str, fields: dict[str, list[str]] | None = None) -> dict[str, object]:
    return {"error": {"code": code, "message": message, "fields": fields or {}}}


def _described(error: Exception) -> tuple[int, str, str]:
    match error:
        case RefusalError():
            return error.status, error.code, str(error)
        case InputError():
            return 400, "invalid", without_server_paths(str(error))
        case Http404() | django.ObjectDoesNotExist():
            return 404, "not_found", NOT_FOUND
        case django.PermissionDenied():
            return 403, "permission_denied", str(error)
        case exceptions.APIException():
            return error.status_code, error.default_code, str(error.detail)
        case django.SuspiciousOperation():
            return 400, "invalid", "The request is malformed."
        case IntegrityError():
            return 409, "conflict", "Someone else changed this at the same time. Try again."
        case _ if is_full_disk(error):
            return 507, "storage_full", "The server's disk is full."
        case _ if service := absent_store(error):
            return (
                503,
                "unavailable",
                f"{service.capitalize()} cannot be reached. Try again shortly.",
            )
    return 500, "server_error", "The server failed. Its log says why."


def _problems(detail: object, place: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            step = "" if name in ("non_field_errors", "__all__") else name
            yield from _problems(inner, f"{place}.{step}".strip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _problems(inner, place)
    else:
        yield place, str(detail)
