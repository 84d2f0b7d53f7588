"""How requests are read, and lists are paged."""

import json
import re
from collections.abc import Iterable
from typing import IO, Any

from django.conf import settings
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import CursorPagination
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from shotcaller_web.accounts.models import Role
from shotcaller_web.refusals import TooLargeError

LARGEST_BODY_BYTES = 2**20
_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")


class TextOnlyParser(BaseParser):
    """JSON that any database can hold: no NUL, no half of a surrogate pair, no infinity."""

    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        view = parser_context["view"]
        takes_plans = getattr(view, "takes_plans", False) and view.access.teams(Role.EDITOR)
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE if takes_plans else LARGEST_BODY_BYTES
        if len(body := stream.read(limit + 1)) > limit:
            raise TooLargeError(f"The body is larger than the limit of {limit >> 20} MiB.")
        try:
            data = json.loads(body)
            written = json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
        except (ValueError, RecursionError) as error:
            raise ParseError(f"The body is not usable JSON: {error}") from error
        if rb"\u0000" in written and _NUL.search(written):
            raise ParseError("The body is not usable JSON: it holds a NUL character")
        return data


class AlwaysJson(DefaultContentNegotiation):
    """A player or an editor asks for video or XML, and must still get an error's JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: Any = None
    ) -> tuple[BaseRenderer, str]:
        first = next(iter(renderers))
        return first, first.media_type


class Pages(CursorPagination):
    """By cursor, so that the last page costs what the first does, and new rows shift nothing."""

    ordering = "-created_at"
    page_size = 50
    page_size_query_param = "limit"
    max_page_size = 200
