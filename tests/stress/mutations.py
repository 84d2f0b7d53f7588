"""Small, seeded changes to a good file."""

import copy
import json
import re

NUMBERS = [
    *(0, 1, -1, 2, 16, 0.01, 0.2, 0.5, 1e-9, 5, 60, 90, -90, 160, 180, 240, 600, 8192),
    *(10_000, -10_000, 86_400, -86_400, 1e6, 20_736_000, 2**63, 1e308, float("nan"), float("inf")),
]
VALUES = [
    *NUMBERS,
    *(
        None,
        True,
        "",
        " ",
        "a\nb",
        "\0",
        "é李&<\"'",
        "\ud800",
        "x" * 300,
        ".",
        "1/0",
        "25/2",
        "240",
    ),
    *("slides", "flat", "eac", "dual-fisheye", "gopro-max", "top-bottom", "pilot", "cut"),
    *([], {}, [[]], [0, 0], [1, 0], [0, 1, 2, 3]),
]
WORDS = [
    *(str(number) for number in NUMBERS),
    *("", "-", "1,5", "1.234", "٣", "²", "9" * 5000, "23:59:59:999", "00:00:00;00", "#N/A", "\0"),
    *(
        '"',
        "'",
        "\\",
        ",",
        ";",
        "\t",
        "\r",
        "\n",
        "=",
        ":",
        "[",
        "]]",
        "{",
        ".",
        "\ufeff",
        "x" * 300,
    ),
]
FIELDS = [bytes(4), b"\0\0\0\1", b"\0\0\0\x08", b"\0\1\0\0", b"\x7f\xff\xff\xff", b"\xff" * 4]


def of_values(content, random):
    """JSON with a few values replaced, dropped or repeated. Many such plans are still valid."""
    document = json.loads(content)
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        places = list(_places(document))
        numbers = [(holder, key) for holder, key in places if type(holder[key]) in (int, float)]
        holder, key = random.choice(random.choice([places, numbers or places]))
        old, way = holder[key], random.random()
        if way < 0.15:
            del holder[key]
        elif way < 0.25 and isinstance(holder, list):
            holder.insert(key, copy.deepcopy(old))
        elif way < 0.8 and isinstance(old, int | float):
            holder[key] = random.choice([random.choice(NUMBERS), old + 1, old * 2, -old])
        elif way < 0.6:
            alike = [other[name] for other, name in places if type(other[name]) is type(old)]
            holder[key] = copy.deepcopy(random.choice(alike))
        else:
            holder[key] = copy.deepcopy(random.choice(VALUES))
    return json.dumps(document).encode()


def _places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from _places(node[key])


def of_words(content, random):
    """Text with a few words, marks or lines changed, and at times cut short or in other bytes."""
    text = content.decode()
    for _ in range(random.choice([1, 1, 2, 4])):
        parts = re.findall(random.choice([r"(?s)[\w.]+|.", r"(?s)\w+|.", r".*\n|.+"]), text) or [""]
        others = [random.choice(WORDS), random.choice(WORDS), random.choice(parts), ""]
        at = random.randrange(len(parts))
        parts[at] = random.choice(
            [*others, parts[at] * 2, parts[at][:9] * 300, parts[at].swapcase()]
        )
        text = "".join(parts)
    content = text.encode(random.choice(["utf-8"] * 7 + ["utf-16", "cp1252"]), "replace")
    return content[: random.randrange(len(content) + 1)] if random.random() < 0.1 else content


def of_boxes(content, random):
    """An MP4 with a few fields of its index changed, each near the start of a box."""
    data, start = bytearray(content), content.rindex(b"moov")
    end = start + int.from_bytes(content[start - 4 : start])
    names = [
        start + name.start() for name in re.finditer(rb"[a-zA-Z][a-zA-Z\d]{3}", data[start:end])
    ]
    for _ in range(random.choice([1, 1, 2, 4])):
        at = random.choice(names) + random.choice([-4, 0, *range(4, 72, 4), *range(4, 24)])
        data[at : at + 4] = random.choice([*FIELDS, random.randbytes(4), bytes([0, 0, 0, at % 20])])
    return bytes(data)
