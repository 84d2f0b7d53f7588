import numpy as np
import pytest
import torch

from shotcaller.piloting.attend import features
from shotcaller.piloting.observe.objects import APPEARANCE_FEATURES
from shotcaller_inference.backend import default_backend
from shotcaller_inference.in_process import InProcessBackend
from shotcaller_training.pilot.objective import reward
from shotcaller_training.pilot.train import load_agent, train_pilot


def inputs(slots=5):
    random = np.random.default_rng(0)
    objects = random.random((1, 8, slots, features.OBJECT_FEATURES), np.float32)
    objects[..., 0] = 1
    return {
        "objects": objects,
        "appearance": random.random((1, 8, slots, APPEARANCE_FEATURES), np.float32),
        "state": np.zeros((1, slots, features.SELECTOR_STATE), np.float32),
    }


@pytest.mark.parametrize(("yaw", "earned"), [(170, 1), (-169.55, 0.5), (129.2, 0), (120, -1)])
def test_the_reward_is_that_of_the_papers_appendix(yaw, earned):
    view, wanted = torch.tensor([yaw, 0.0]), torch.tensor([170.0, 0])
    assert reward(view, wanted).item() == pytest.approx(earned, abs=0.01)


def test_the_shipped_graph_is_the_shipped_weights():
    expected = load_agent().selector(*map(torch.from_numpy, inputs().values()))[0]
    choice = default_backend().run("pilot_selector", inputs())["choice"]
    assert choice == pytest.approx(expected.detach().numpy(), abs=1e-4)


def test_the_order_of_objects_does_not_matter():
    given, order = inputs(), [3, 0, 4, 1, 2]
    shuffled = {name: values[..., order, :] for name, values in given.items()}
    first, second = (
        default_backend().run("pilot_selector", i)["choice"] for i in (given, shuffled)
    )
    assert second == pytest.approx(first[..., [*order, 5]], abs=1e-5)


def test_appearance_is_wired_in_for_real_labels_to_teach():
    selector = load_agent().selector
    selector(*map(torch.from_numpy, inputs().values()))[0][..., 0].log().sum().backward()
    assert selector.looks.weight.grad.abs().sum() > 0


def test_training_improves_the_choice_and_writes_graphs_that_run(tmp_path):
    untrained, trained = (train_pilot(tmp_path, steps=steps) for steps in (1, 10))
    assert trained["reward"] > untrained["reward"] + 0.1
    backend = InProcessBackend(tmp_path)
    assert backend.describe("pilot_selector") != default_backend().describe("pilot_selector")
    assert backend.run("pilot_selector", inputs(9))["choice"].sum(-1) == pytest.approx(1, abs=1e-5)
