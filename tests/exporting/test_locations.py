import pytest

from shotcaller import InputError
from tests.exporting.readers import otio_timeline, tree
from tests.exporting.shoots import SUFFIXES, camera, shoot

NAME = "R%26D%20caf%C3%A9%20%231.mov"


def places(edit, suffix, root):
    text = edit.text(suffix, media_root=root)
    if suffix == ".fcpxml":
        return tree(text).xpath("//media-rep/@src")
    clips = otio_timeline(text, suffix).find_clips()
    return list(dict.fromkeys(clip.media_reference.target_url for clip in clips))


@pytest.mark.parametrize(
    ("root", "plain", "url", "premiere_url"),
    [
        (None, "/shoot/", "file:///shoot/", "file://localhost/shoot/"),
        (
            "/Volumes/A B/",
            "/Volumes/A B/",
            "file:///Volumes/A%20B/",
            "file://localhost/Volumes/A%20B/",
        ),
        ("D:\\Day 1", "D:\\Day 1\\", "file:///D:/Day%201/", "file://localhost/D%3A/Day%201/"),
        ("D:", "D:\\", "file:///D:/", "file://localhost/D%3A/"),
        ("\\\\nas\\x\\y", "\\\\nas\\x\\y\\", "file://nas/x/y/", "file://nas/x/y/"),
        ("//nas/x", "\\\\nas\\x\\", "file://nas/x/", "file://nas/x/"),
    ],
)
def test_footage_relinks_under_the_media_root(root, plain, url, premiere_url):
    edit = shoot([("a", 0, 5)], a=camera("R&D café #1.mov"))
    assert places(edit, ".edl", root) == [plain + "R&D café #1.mov"]
    assert places(edit, ".xml", root) == [premiere_url + NAME]
    assert places(edit, ".fcpxml", root) == places(edit, ".otio", root) == [url + NAME]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_cards_whose_files_share_a_name_stay_apart(suffix):
    cards = {"a": camera("day/A/C0001.MP4"), "b": camera("day/x/../B/C0001.MP4")}
    edit = shoot([("a", 0, 5), ("b", 5, 9)], **cards)
    found = [place.partition("/edit/")[2] for place in places(edit, suffix, "/edit")]
    assert found == ["A/C0001.MP4", "B/C0001.MP4"]
    assert "shoot" not in edit.text(suffix, media_root="/edit")


@pytest.mark.parametrize("root", ["", "footage", "smb://nas/x", "\\\\nas", "/a\nb"])
def test_a_root_that_is_no_whole_path_is_refused(root):
    with pytest.raises(InputError, match="media root"):
        shoot([("a", 0, 5)], a=camera("a.mov")).text(".xml", media_root=root)
