"""Users' text in a timeline, where it must stay text."""

import re

# Controls and line breaks would start a new EDL statement; XML and UTF-8 cannot hold the rest.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    return text if text.isprintable() else _UNSAFE.sub(" ", text)
