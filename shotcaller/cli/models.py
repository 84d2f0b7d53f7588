"""`models`."""

from typer import echo


def models() -> None:
    """Fetch and check every model, so that later jobs work offline."""
    from shotcaller.cli.display import show_table, shown_progress
    from shotcaller_inference import settings, store

    with shown_progress():
        files = store.all_models()
    rows = [(name, file.info.version, str(file.checked_path())) for name, file in files.items()]
    show_table(("Model", "Version", "File"), rows)
    echo(f"To work offline, copy {settings.models_folder()} and set SHOTCALLER_MODELS to the copy.")
