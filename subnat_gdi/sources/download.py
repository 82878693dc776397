"""Downloads a file once, into a cache. A file is there whole or not at all."""

import logging
import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.version import __version__

CACHE_VARIABLE = "SUBNAT_GDI_CACHE"
MOST_BYTES = 1_000_000_000
_PATIENCE_SECONDS = 30
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid (sha256:[0-9a-f]{64})")
_RAW_PATH = re.compile(r"/([^/]+/[^/]+)/raw/(.+)")
# Where a host keeps the large files that its repositories only point to.
_MEDIA_HOSTS = {"github.com": "media.githubusercontent.com"}


class NotFoundError(InputError):
    """The server has no such file."""


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or pooch.os_cache("subnat-gdi"))


def download(url: str, target: Path) -> Path:
    """The file at an address, fetched unless `target` already holds it.

    A Git LFS pointer is followed to the file that it stands for, whose hash is then checked.
    """
    _retrieve(url, target, None)
    with target.open("rb") as file:
        pointer = _LFS_POINTER.match(file.read(300))
    if pointer:
        target.unlink()
        address = urlsplit(url)
        raw = _RAW_PATH.fullmatch(address.path)
        if not raw:
            raise InputError(Message("download.pointer", url=url))
        host = _MEDIA_HOSTS.get(address.netloc, address.netloc)
        _retrieve(f"{address.scheme}://{host}/media/{raw[1]}/{raw[2]}", target, pointer[1].decode())
    return target


def _retrieve(url: str, target: Path, known_hash: str | None) -> None:
    pooch.get_logger().setLevel(logging.ERROR)
    downloader = pooch.HTTPDownloader(
        progressbar=_SizeLimit(url),
        chunk_size=1 << 16,
        timeout=_PATIENCE_SECONDS,
        headers={"User-Agent": f"subnat-gdi/{__version__}"},
    )
    try:
        pooch.retrieve(url, known_hash, target.name, target.parent, downloader=downloader)
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", None)
        kind = NotFoundError if status == requests.codes.not_found else InputError
        raise kind(Message("download.refused", url=url, status=status)) from error
    except (requests.ConnectionError, requests.Timeout) as error:
        raise InputError(Message("download.no_network", host=urlsplit(url).netloc)) from error
    except InputError:
        raise
    except (requests.RequestException, ValueError) as error:
        raise InputError(Message("download.damaged", url=url)) from error


class _SizeLimit:
    """Stands where pooch takes a progress bar, which it tells of the announced size and of each chunk."""

    def __init__(self, url: str) -> None:
        self._url, self._received = url, 0
        self.total = 0

    def update(self, size: int) -> None:
        self._received += size
        if max(self._received, self.total) > MOST_BYTES:
            raise InputError(Message("download.too_large", url=self._url, limit=MOST_BYTES))

    def reset(self) -> None:
        self._received = 0

    def close(self) -> None:
        """Nothing is held."""
