import os

import pytest

from shotcaller.apart import apart
from shotcaller.errors import InputError
from shotcaller.timeline.text_files import read_text


def test_a_result_comes_back_from_the_other_process_whatever_it_prints():
    assert apart(os.write, 1, b"noise") == 5


def test_an_input_error_is_raised_as_it_is_and_any_other_is_named(tmp_path):
    with pytest.raises(InputError, match=r"lost\.csv"):
        apart(read_text, tmp_path / "lost.csv")
    with pytest.raises(ChildProcessError, match="ZeroDivisionError"):
        apart(divmod, 1, 0)
