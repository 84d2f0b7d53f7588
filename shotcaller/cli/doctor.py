"""`doctor`."""

from typer import Exit, echo


def doctor() -> None:
    """Check that this machine can run Shotcaller, and say how to mend what it lacks."""
    from shotcaller.health import checks

    failed = False
    for name, check in checks().items():
        try:
            echo(f"ok    {name}: {check()}")
        except Exception as error:
            failed = True
            echo(f"FAIL  {name}: {error}")
    raise Exit(int(failed))
