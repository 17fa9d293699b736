"""Paths and URIs, on any of pyarrow's file systems."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote
from urllib.request import urlopen

import pyarrow as pa
from pyarrow import fs

from .model import Batches, Task


def locate(path: str, mapped: bool = False) -> tuple[fs.FileSystem, str]:
    if "://" in path:
        return fs.FileSystem.from_uri(path)
    return fs.LocalFileSystem(use_mmap=mapped), os.path.abspath(path).replace(os.sep, "/")


def inside(folder: str, name: str) -> str:
    if "://" not in folder:
        return os.path.join(folder, name)
    address, mark, options = folder.partition("?")
    return f"{address.rstrip('/')}/{quote(name)}{mark}{options}"


def open_input(path: str, mapped: bool = False) -> pa.NativeFile:
    system, name = locate(path, mapped)
    return system.open_input_file(name)


def exists(path: str) -> bool:
    system, name = locate(path)
    return system.get_file_info(name).type != fs.FileType.NotFound


def save(task: Task) -> None:
    """Writes under a hidden name and renames, so that a failure leaves no partial file."""
    system, name = locate(task.output)
    folder = name.rpartition("/")[0]
    temporary = f"{folder}/.{uuid.uuid4().hex}.partial"
    if folder and system.get_file_info(folder).type == fs.FileType.NotFound:
        system.create_dir(folder)
    try:
        with system.open_output_stream(temporary, compression=None) as sink:
            task.write(sink)
        system.move(temporary, name)
    except BaseException:
        with suppress(OSError):
            system.delete_file(temporary)
        raise


def read_downloaded(path: str, batch_rows: int, read: Callable[[str, int], Batches]) -> Batches:
    """pyarrow has no file system for web addresses."""
    if not path.lower().startswith(("http://", "https://")):
        yield from read(path, batch_rows)
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = os.path.join(folder, "download")
        with urlopen(path) as response, open(copy, "wb") as file:
            shutil.copyfileobj(response, file)
            if response.length:
                raise OSError(f"The download of {path} broke off")
        yield from read(copy, batch_rows)
