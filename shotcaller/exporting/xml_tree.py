"""Building and printing the XML formats."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def element(tag: str, *children: Element, **attributes: object) -> Element:
    node = Element(tag, {name: str(value) for name, value in attributes.items()})
    node.extend(children)
    return node


def leaves(**values: object) -> list[Element]:
    """An element for each name, which holds its value as text."""
    nodes = []
    for tag, value in values.items():
        node = Element(tag)
        node.text = str(value).upper() if isinstance(value, bool) else str(value)
        nodes.append(node)
    return nodes


def document(root: Element) -> str:
    ElementTree.indent(root, "\t")
    body = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE {root.tag}>\n{body}\n'
