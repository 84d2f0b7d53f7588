import pytest

from shotcaller.errors import InputError
from shotcaller.media.probe import probe
from shotcaller.multicam.observe.apart import apart


def test_a_result_or_an_input_error_comes_back_from_the_other_process(shoot, tmp_path):
    assert apart(probe, shoot.wide) == probe(shoot.wide)
    with pytest.raises(InputError, match=r"lost\.mov: no such file"):
        apart(probe, tmp_path / "lost.mov")
