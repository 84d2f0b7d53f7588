"""Files in an S3 bucket."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

from shotcaller_web.files.storage import StorageAwayError

TRANSFER = TransferConfig(max_concurrency=4)


@contextmanager
def _in_our_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        is_missing = error.response["Error"].get("Code") in ("404", "NoSuchKey")
        raise (FileNotFoundError if is_missing else StorageAwayError)(str(error)) from error
    except (BotoCoreError, Boto3Error) as error:
        raise StorageAwayError(str(error)) from error


class BucketStorage(S3Storage):  # type: ignore[misc]
    is_local = False
    size = _in_our_errors()(S3Storage.size)
    exists = _in_our_errors()(S3Storage.exists)

    @_in_our_errors()
    def put(self, key: str, source: Path) -> None:
        self.bucket.upload_file(str(source), key, Config=TRANSFER)
        source.unlink()

    def place(self, key: str, copies: Path) -> Path:
        return copies / key

    @_in_our_errors()
    def local_path(self, key: str, copies: Path) -> Path:
        if not (copy := self.place(key, copies)).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            # boto3 downloads under another name, and renames at the end.
            self.bucket.download_file(key, str(copy), Config=TRANSFER)
        return copy

    @_in_our_errors()
    def read_range(self, key: str, start: int, end: int) -> BinaryIO:
        return cast(BinaryIO, self.bucket.Object(key).get(Range=f"bytes={start}-{end - 1}")["Body"])

    @_in_our_errors()
    def keys(self, folder: str) -> list[str]:
        return [item.key for item in self.bucket.objects.filter(Prefix=folder and f"{folder}/")]

    @_in_our_errors()
    def remove_folder(self, folder: str) -> None:
        # S3 answers 200 even when it keeps some of the files, and lists those in the answer.
        for answer in self.bucket.objects.filter(Prefix=f"{folder}/").delete():
            for kept in answer.get("Errors", []):
                raise StorageAwayError(f"{kept['Key']} was not deleted: {kept['Code']}")

    @_in_our_errors()
    def check(self) -> None:
        self.connection.meta.client.head_bucket(Bucket=self.bucket_name)
