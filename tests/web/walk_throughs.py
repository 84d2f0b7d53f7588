"""The code in docs/api.md, exactly as it stands there."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text()


def code_under(heading):
    return re.search(r"```(?:bash|python)\n(.*?)```", PAGE.split(f"## {heading}\n")[1], re.S)[1]
