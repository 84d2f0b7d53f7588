from fractions import Fraction

import pytest

from shotcaller.timeline.plan import Source
from shotcaller_training.teaching.cmx import read_edl
from shotcaller_training.teaching.conforming import Stretch, conform
from tests.exporting.shoots import camera


def conformed(path, name, hour, encoding="utf-8"):
    times = f"{hour:02}:00:01:00 {hour:02}:00:02:00 01:00:00:00 01:00:01:00"
    path.write_text(f"001 AX V C {times}\n* FROM CLIP NAME: {name}.mov\n", encoding, newline="\r\n")
    footage = {each: camera(f"{each}.mov", 80_000) for each in (name, "Zoe")}
    sources = [Source(id=each, path=footage[each].path, camera=each) for each in footage]
    return conform(read_edl(path), sources, footage, Fraction(25), path.name)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Zoë Weiß", "cp1252"), ("Zoë", "mac-roman"), ("Michał", "cp1250"), ("Иван", "cp1251")],
)
def test_clips_are_found_whatever_the_code_page(tmp_path, name, encoding):
    assert conformed(tmp_path / "cut.edl", name, 0, encoding) == [Stretch(1, 2, name)]


def test_an_event_may_lie_more_than_twelve_hours_into_its_file(tmp_path):
    assert conformed(tmp_path / "cut.edl", "Ana", 20) == [Stretch(72_001, 72_002, "Ana")]
