"""Who is on which input, in a live cut."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.media.sound import channel_count
from shotcaller.multicam.setup.flags import Named, named, split_channel
from shotcaller.multicam.setup.names import folded, unique
from shotcaller.streaming.inputs.input import Input
from shotcaller.timeline.cast import Camera, Cast, Person

Opener = Callable[[str, str], Input]
"""Gives the input at an address, under this name unless it has one already."""


@dataclass(frozen=True)
class Microphone:
    input: Input
    channel: int | None
    """Counted from 0. Absent: all of them, folded into one."""


@dataclass(frozen=True)
class Crew:
    cast: Cast
    cameras: list[Input]
    """In the cast's order, as are the microphones."""
    microphones: list[Microphone]

    def check_inputs(self) -> None:
        """Once they have been heard from."""
        for camera in self.cameras:
            if camera.media and not camera.media.video:
                raise InputError(f"{camera.address}: given as a camera, but it has no video")
        for name, microphone in zip(self.cast.names, self.microphones, strict=True):
            media, wanted = microphone.input.media, (microphone.channel or 0) + 1
            if media and (count := channel_count(media)) < wanted:
                lack = f"no sound channel {wanted}" if count else "no sound"
                raise InputError(
                    f"{microphone.input.address}: has {lack}; give {name} a microphone"
                )


def crew_of(
    closeups: Named, cameras: Named, wide: Sequence[str], mics: Named, opener: Opener
) -> Crew:
    spellings: dict[str, str] = {}

    def spelled(names: list[str]) -> list[str]:
        return [spellings.setdefault(folded(name), name) for name in names]

    shown = [*named("closeup", closeups, "INPUT"), *named("camera", cameras, "INPUT")]
    shots = [(spelled(names), text, False) for names, text in shown]
    heard = {name: text for names, text in named("mic", mics, "INPUT") for name in spelled(names)}
    if not (people := list(spellings.values())):
        raise InputError("name the people, with --closeup NAME=INPUT or --mic NAME=INPUT")
    shots += [(people, text, True) for text in wide]
    if not shots:
        raise InputError("give a camera, with --closeup, --camera or --wide")
    labels: list[str] = []
    for names, _, is_wide in shots:
        labels.append(unique("wide" if is_wide else "+".join(names)[:200], labels))
    inputs = [opener(label, text) for label, (_, text, _) in zip(labels, shots, strict=True)]
    if len(set(inputs)) < len(inputs):
        raise InputError("one input is given as two cameras")
    own = {
        names[0]: each
        for (names, _, is_wide), each in zip(shots, inputs, strict=True)
        if len(names) == 1 and not is_wide
    }
    microphones = [_microphone(name, heard, own, opener) for name in people]
    if len(set(microphones)) < len(microphones):
        raise InputError("two people have one microphone; give each a channel, as in INPUT#2")
    try:
        cast = Cast(
            people=[Person(name=name) for name in people],
            cameras=[
                Camera(name=label, shows=names, wide=is_wide)
                for label, (names, _, is_wide) in zip(labels, shots, strict=True)
            ],
            heads=False,
        )
    except ValidationError as error:
        raise InputError(first_problem(error)) from None
    return Crew(cast, inputs, microphones)


def _microphone(
    name: str, heard: Mapping[str, str], own: Mapping[str, Input], opener: Opener
) -> Microphone:
    if name not in heard:
        if name not in own:
            raise InputError(f"{name} has neither a microphone nor a close-up to be heard through")
        return Microphone(own[name], None)
    text, channel = split_channel(heard[name])
    return Microphone(opener(f"{name} sound", text), None if channel is None else channel - 1)
