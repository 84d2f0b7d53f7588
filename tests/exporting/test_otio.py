import json

from opentimelineio import core


def test_the_library_writes_again_exactly_what_it_reads(panel):
    text = panel.text(".otio")
    again = core.serialize_json_to_string(core.deserialize_json_from_string(text))
    assert json.loads(again) == json.loads(text)
