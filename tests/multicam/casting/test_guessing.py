import shutil
from pathlib import Path

import pytest

import shotcaller
from shotcaller.multicam.setup.names import names_in, role_by_name
from shotcaller.multicam.setup.proposal import Proposal
from shotcaller.verbs.cut import observe, propose
from shotcaller_inference.backend import default_backend
from tests.support import meetings
from tests.support.talking_heads import film


@pytest.fixture(scope="module")
def faces(data, shoot, tmp_path_factory):
    """Cameras whose names and sound tell nothing of who they show."""
    folder, meeting = tmp_path_factory.mktemp("faces"), shoot.meeting
    shows = {"C0001": ["Cleo"], "C0002": ["Ana"], "C0003": ["Ben"], "C0004": ["Cleo", "Ben"]}
    sound = meeting.room()
    return [film(folder / f"{name}.mp4", data, meeting, who, sound) for name, who in shows.items()]


def people_in(proposal, role):
    return {
        (part.file.stem, part.channel): part.people for part in proposal.parts if part.role == role
    }


def test_lips_pair_bare_cameras_with_a_recorders_channels(shoot, faces):
    proposal = propose([*faces, shoot.recorder])
    ana, ben, cleo = (people_in(proposal, "microphone")["ZOOM0001", n][0] for n in (1, 2, 3))
    assert list(people_in(proposal, "camera").values()) == [[cleo], [ana], [ben], [cleo, ben]]


def test_without_microphones_a_face_is_known_again_in_another_camera(faces):
    cleo, ana, pair = people_in(propose([faces[0], faces[1], faces[3]]), "camera").values()
    assert pair[0] == cleo[0] and len({*cleo, *ana, *pair}) == 3


def test_a_corrected_proposal_is_cut_without_looking_at_the_footage_again(shoot, faces):
    files = [*faces, shoot.recorder]
    for file in files:
        observe(files, file)
    text = propose(files).model_dump_json()
    for number, name in enumerate(shoot.meeting.people, 1):
        text = text.replace(f"Speaker {number}", name)

    class NoFaces:
        describe = default_backend().describe

        def run(self, model, inputs):
            assert model in ("attention", "voice")
            return default_backend().run(model, inputs)

    plan = shotcaller.cut(room=Proposal.model_validate_json(text).as_room(), backend=NoFaces())
    assert {camera.evidence for camera in plan.cast.cameras} == {"given"}
    assert meetings.score(plan, shoot.meeting)["close_up"] > 0.95


def test_a_proposal_can_move_a_file_and_leave_another_out(shoot):
    parts = propose([*shoot.closeups.values(), shoot.wide, shoot.recorder], heads=False).parts
    changes = {"cam_ana": {"role": "unused"}, "cam_ben": {"offset": 3.0, "placed_by": "given"}}
    parts = [part.model_copy(update=changes.get(part.file.stem)) for part in parts]
    plan = shotcaller.cut(room=Proposal(parts=parts).as_room(), heads=False)
    offsets = {source.id: source.offset for source in plan.sources if source.camera}
    assert offsets == pytest.approx({"cam_ben": 3, "cam_cleo": -0.6, "cam_wide": -2}, abs=0.01)


def test_names_pair_files_and_name_people(shoot):
    plan = shotcaller.cut([shoot.wide, *shoot.mics.values(), *shoot.closeups.values()], heads=False)
    cameras = {source.id: source.camera for source in plan.sources if source.camera}
    assert cameras == {"cam_ana": "Ana", "cam_ben": "Ben", "cam_cleo": "Cleo", "cam_wide": "wide"}


def test_a_cameras_own_sound_tells_whose_it_is(shoot, tmp_path):
    files = [
        shutil.copy(shoot.closeups[name], tmp_path / f"MVI_004{index}.mov")
        for index, name in enumerate(["Ben", "Cleo", "Ana"])
    ]
    proposal = propose([*files, *shoot.mics.values()], heads=False)
    assert list(people_in(proposal, "camera").values()) == [["Ben"], ["Cleo"], ["Ana"]]


def test_a_recorders_own_mix_and_unused_inputs_are_nobodys(shoot, tmp_path):
    meeting = shoot.meeting
    voices = [meeting.microphone(name, gain_db=0) for name in meeting.people]
    mix, hiss = sum(voices) / 2, meeting.random.normal(0, 1e-4, len(voices[0]))
    recorder = meetings.write_sound(tmp_path / "poly.wav", mix, mix, *voices, hiss, 0 * hiss)
    proposal = propose([recorder, shoot.wide], heads=False)
    assert [channel for _, channel in people_in(proposal, "microphone")] == [3, 4, 5]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["Ep12_Ana_mic", "Ep12_BenOkoro_mic"], ["Ana", "Ben Okoro"]),
        (["MVI_0012", "GH010044", "A001C003_240101"], ["", "", ""]),
        (["ZOOM0001_Tr1", "ZOOM0001_Tr2"], ["", ""]),
        (["cam Zoë", "cam 李"], ["Zoë", "李"]),
    ],
)
def test_only_what_looks_like_a_name_names_a_person(files, names):
    assert names_in(files) == names


@pytest.mark.parametrize(
    ("files", "roles"),
    [
        (["board_meeting_1.mov", "board_meeting_wide.mov", "ZOOM1.WAV"], [None, "everyone"]),
        (["focus group A.mp4", "focus group B.mp4"], [None, None]),
        (["presentation.mov", "ana.wav"], [None]),
        (["wide.mov", "ana.wav"], ["everyone"]),
        (["slides_1.mkv", "slides_2.mkv", "ana.mov"], ["slides", "slides", None]),
    ],
)
def test_a_word_in_every_cameras_name_gives_none_of_them_a_part(files, roles):
    paths = [*map(Path, files)]
    assert [role_by_name(path, paths) for path in paths[: len(roles)]] == roles
