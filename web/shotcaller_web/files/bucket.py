"""Files in an S3 bucket."""

from pathlib import Path
from typing import BinaryIO, cast

from boto3.s3.transfer import TransferConfig
from botocore.exceptions import ClientError
from storages.backends.s3 import S3Storage

TRANSFER = TransferConfig(max_concurrency=4)


class BucketStorage(S3Storage):  # type: ignore[misc]
    is_local = False

    def put(self, key: str, source: Path) -> None:
        self.bucket.upload_file(str(source), key, Config=TRANSFER)
        source.unlink()

    def local_path(self, key: str, copies: Path) -> Path:
        copy = copies / key
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            try:
                # boto3 downloads under another name, and renames at the end.
                self.bucket.download_file(key, str(copy), Config=TRANSFER)
            except ClientError as error:
                if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                    raise FileNotFoundError(key) from error
                raise
        return copy

    def read_range(self, key: str, start: int, end: int) -> BinaryIO:
        return cast(BinaryIO, self.bucket.Object(key).get(Range=f"bytes={start}-{end - 1}")["Body"])

    def keys(self, folder: str) -> list[str]:
        return [item.key for item in self.bucket.objects.filter(Prefix=folder and f"{folder}/")]

    def remove_folder(self, folder: str) -> None:
        self.bucket.objects.filter(Prefix=f"{folder}/").delete()

    def check(self) -> None:
        self.connection.meta.client.head_bucket(Bucket=self.bucket_name)
