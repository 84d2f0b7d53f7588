"""Writing XML. Elements are built as text, which takes a fifth of the time of a tree."""

from html import escape

from shotcaller.exporting.text import one_line


def element(tag: str, *children: str, **attributes: object) -> str:
    """`children` are the results of this module's functions. Empty ones are left out."""
    head = tag
    for name, value in attributes.items():
        head += f' {name}="{escaped(value)}"'
    if body := "\n".join(filter(None, children)).replace("\n", "\n\t"):
        return f"<{head}>\n\t{body}\n</{tag}>"
    return f"<{head}/>"


def leaves(**values: object) -> str:
    """An element for each name, which holds its value as text."""
    return "\n".join([f"<{tag}>{escaped(value)}</{tag}>" for tag, value in values.items()])


def document(tag: str, *children: str, **attributes: object) -> str:
    root = element(tag, *children, **attributes)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE {tag}>\n{root}\n'


def escaped(value: object) -> str:
    if isinstance(value, int):
        return str(value).upper()
    return escape(one_line(str(value)), quote=False).replace('"', "&quot;")
