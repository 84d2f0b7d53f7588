"""Writing Triton's model repository."""

import shutil
from pathlib import Path

from shotcaller_inference import store
from shotcaller_inference.errors import ModelError
from shotcaller_inference.triton.configs import model_config, model_files

MARK = ".shotcaller"


def build_repository(folder: Path, *, for_gpu: bool = False) -> dict[str, store.ModelFile]:
    """Fill `folder` with every model, in place of an earlier build.

    Only the detector gains from a GPU. The rest run in Triton's Python backend either way.
    """
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / MARK).exists():
        raise ModelError(f"{folder} holds other files; give Triton's models an empty folder")
    files = store.all_models(for_gpu=for_gpu)
    configs = {
        model: model_config(model, file, on_gpu=for_gpu and file.large)
        for model, file in files.items()
    }
    (folder / MARK).touch()
    for earlier in (folder / MARK).read_text().split():
        shutil.rmtree(folder / Path(earlier).name, ignore_errors=True)
    (folder / MARK).write_text("\n".join(files))
    for model, config in configs.items():
        contents = model_files(files[model], config) | {Path("config.pbtxt"): str(config).encode()}
        for path, content in contents.items():
            (folder / model / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / model / path).write_bytes(content)
    return files
