"""The server's `SHOTCALLER_*` variables. A wrong value stops it with a message that names it."""

import os
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import BaseModel, ByteSize, Field, HttpUrl, PositiveInt, ValidationError

from shotcaller.errors import InputError

PREFIX = "SHOTCALLER_"


class Environment(BaseModel, frozen=True, validate_default=True):
    data: Path = Path(platformdirs.user_data_dir("shotcaller"))
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    url: HttpUrl | None = None
    trusted_proxy: str | None = None
    secret_key: Annotated[str, Field(min_length=32)] | None = None
    database_url: Annotated[str, Field(pattern="^postgres(ql)?://")] | None = None
    redis_url: Annotated[str, Field(pattern="^rediss?://")] | None = None
    s3_bucket: str | None = None
    s3_endpoint: str | None = None
    largest_file: ByteSize = ByteSize(500 * 10**9)
    team_storage: ByteSize = ByteSize(2 * 10**12)
    requests_per_minute: PositiveInt = 6000
    lease_seconds: Annotated[float, Field(ge=2, le=3600)] = 20
    low_priority: bool = True
    private_webhooks: bool = False
    metrics_token: Annotated[str, Field(min_length=16)] | None = None
    log_format: Literal["json", "text"] = "text" if os.isatty(2) else "json"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @property
    def folder(self) -> Path:
        return self.data.expanduser().absolute()

    @property
    def secret_file(self) -> Path:
        return self.folder / "secret"


def read_environment() -> Environment:
    given = {name: os.environ.get(PREFIX + name.upper()) for name in Environment.model_fields}
    try:
        return Environment.model_validate({name: text for name, text in given.items() if text})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{PREFIX}{str(problem['loc'][0]).upper()}: {problem['msg']}") from None
