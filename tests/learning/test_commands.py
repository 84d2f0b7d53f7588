"""Training from the command line, and editing with the result."""

import json
import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

import shotcaller
from shotcaller.cli.main import app
from shotcaller.geometry import sphere
from shotcaller.progress import silent
from shotcaller_inference.backend import default_backend
from shotcaller_training.teaching.pilot import PilotSubject
from shotcaller_training.teaching.report import load_report
from shotcaller_training.teaching.spheres import lessons_in
from tests.support import red_shirts


def run(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def pilot_model(skaters, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pilot")
    print(run("train", "pilot", skaters[0].parent, "-o", folder, "--steps", 60))
    return folder


def test_the_pilot_learns_a_subject_that_differs_only_in_looks(pilot_model, skaters):
    report, subject = load_report(pilot_model), PilotSubject(default_backend())
    lessons = lessons_in([skaters[0].parent], subject.backend, silent)
    # The shipped model is right by luck a third of the time, so it is judged on every clip.
    assert report.score("new") > 0.85 > np.mean([subject.score(one, None)["mo"] for one in lessons])
    assert not {v.name for v in report.held_out} & {v.name for v in report.learned_from}
    assert {"online", "autocam", "bms"} <= {row.method for row in report.standings}
    assert [point.seconds for point in report.curve] == pytest.approx([0, 3, 6, 12], abs=0.5)


def test_a_replan_keeps_the_model_that_made_the_plan_unless_asked(pilot_model, skaters, tmp_path):
    model, version = tmp_path / "model", load_report(pilot_model).versions["pilot_selector"]
    shutil.copytree(pilot_model, model)
    run("pilot", skaters[0], "-o", tmp_path / "edit", "--model", model, "--no-render")
    shutil.rmtree(model)
    assert shotcaller.replan(tmp_path / "edit", size="9:16").models["pilot_selector"] == version
    shipped = shotcaller.replan(tmp_path / "edit", model="shipped").models["pilot_selector"]
    assert shipped == default_backend().describe("pilot_selector").version != version


def test_a_follow_pin_labels_its_subject_from_then_on(skaters, tmp_path):
    places = red_shirts.skaters(0, 3)[:, 1]
    shotcaller.pilot(skaters[0], tmp_path, follow=[(1, *places[10, :2])], render=False)
    (lesson,) = lessons_in([tmp_path], default_backend(), silent)
    truth = sphere.direction(*places[lesson.labels.frames, :2].T)
    assert lesson.labels.frames.tolist() == list(range(10, 30))
    assert np.median(sphere.separation(lesson.labels.directions, truth)) < 6


def test_a_folder_that_holds_no_model_is_refused(skaters, tmp_path):
    with pytest.raises(shotcaller.InputError, match="not a folder that `shotcaller train pilot`"):
        shotcaller.pilot(skaters[0], model=tmp_path)


def test_the_model_to_beat_is_not_written_over(pilot_model, skaters):
    with pytest.raises(shotcaller.InputError, match="holds the current model"):
        run("train", "pilot", skaters[0].parent, "--current", pilot_model, "-o", pilot_model)


def test_an_edl_finds_its_footage_beside_it(talks):
    edl = talks[0]["wide"].with_name("cut.edl")
    scores = json.loads(run("evaluate", "attention", "--edl", edl, "--no-heads", "--json"))
    assert scores["labels"]["cuts_a_minute"] == pytest.approx(11, abs=2)


def test_one_edl_teaches_a_style_that_carries_over_to_another_talk(talks, tmp_path):
    def cut(talk, folder, **options):
        people = {name: talk[name] for name in ("ana", "ben")}
        setup = {"closeups": people, "mics": people, "wide": talk["wide"], "synced": True}
        return shotcaller.cut(
            output=tmp_path / folder, heads=False, render=False, **setup | options
        )

    edls, model = [talk["wide"].with_name("cut.edl") for talk in talks], tmp_path / "model"
    cut(talks[0], "first")
    said = run(
        "train", "attention", tmp_path / "first", "--edl", edls[0], "-o", model, "--steps", 30
    )
    print(said)
    assert "only one video" in said
    plan = cut(talks[1], "second", model=model)
    assert plan.style.house == load_report(model).house
    footage = f"{edls[1]}={tmp_path / 'second'}"
    scores = json.loads(run("evaluate", "attention", "--edl", footage, "--model", model, "--json"))
    assert scores["new"]["agreement"] > 0.75 > 0.25 > scores["shipped"]["agreement"]
    assert shotcaller.replan(tmp_path / "second").shots == plan.shots
    assert shotcaller.replan(tmp_path / "second", model="shipped").style.house is None
    own = default_backend().with_own_models(model)
    assert shotcaller.replan(tmp_path / "second", backend=own).style.house == plan.style.house
    with pytest.raises(shotcaller.InputError, match="Choose that house style's model again"):
        shotcaller.replan(plan.with_settings(models={"attention": "lost"}))
    closeups = {name: talks[1][name] for name in ("ana", "ben")}
    show = shotcaller.live(None, tmp_path / "live", closeups=closeups, model=model, seconds=0.5)
    assert show.style.house == plan.style.house
    assert show.models["attention_online"] == load_report(model).versions["attention_online"]
