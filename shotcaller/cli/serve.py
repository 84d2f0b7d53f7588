"""`serve`, and `password` for whoever is locked out of it."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo, prompt

Data = Annotated[
    Path | None, Option(metavar="DIR", help="The server's folder for its database and files.")
]


def serve(
    data: Data = None,
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="8000 by default; 0 takes any.")
    ] = None,
    host: Annotated[
        str | None, Option(metavar="ADDRESS", help="By default, only this machine can connect.")
    ] = None,
    no_worker: Annotated[
        bool, Option("--no-worker", help="Leave jobs to other processes.")
    ] = False,
) -> None:
    """Run the pages, the API and a worker."""
    from shotcaller_web.startup import start_django

    for name, value in (("SHOTCALLER_PORT", port), ("SHOTCALLER_HOST", host)):
        if value is not None:
            os.environ[name] = str(value)
    start_django(data)
    from shotcaller_web.serving import server

    server.serve(echo, worker=not no_worker)


def password(email: Annotated[str, Argument(metavar="EMAIL")], data: Data = None) -> None:
    """Set a user's password, which signs them out everywhere."""
    from shotcaller_web.startup import migrate, start_django

    start_django(data)
    migrate()
    from shotcaller_web.accounts.people import reset_password

    reset_password(email, lambda: prompt("New password", hide_input=True, confirmation_prompt=True))
    echo("The password is set.")
