from shotcaller_training.folders import model_folder


def trained(folder, *names):
    with model_folder(folder, "attention") as draft:
        for name in names:
            (draft / name).touch()
    return {path.name for path in folder.iterdir()}


def test_an_earlier_models_pace_and_report_do_not_pass_for_the_new_ones(tmp_path):
    trained(tmp_path, "attention.onnx", "house.json", "report.json")
    assert trained(tmp_path, "attention_online.onnx") == {"attention.onnx", "attention_online.onnx"}


def test_a_report_that_is_no_models_is_left_alone(tmp_path):
    (tmp_path / "report.json").touch()
    assert trained(tmp_path, "attention.onnx") == {"attention.onnx", "report.json"}
