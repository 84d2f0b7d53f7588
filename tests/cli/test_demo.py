from shotcaller.samples.skatepark import RATE, skater_at
from shotcaller.timeline.keyframes import programme_path
from shotcaller.timeline.plan_file import load_plan
from tests.support.programs import shotcaller
from tests.support.spheres import misses


def test_the_demo_makes_its_own_footage_and_directs_it(tmp_path):
    shotcaller("demo", "--no-render", cwd=tmp_path)
    path = programme_path(load_plan(tmp_path / "demo/pilot"))
    assert misses(path, skater_at, RATE).max() < 9
    assert len({shot.source for shot in load_plan(tmp_path / "demo/cut").shots}) >= 3
