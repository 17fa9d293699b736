"""Which files to write."""

import hashlib
import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from operator import methodcaller

import pyarrow as pa
from pyarrow import fs

from .files import inside, locate, open_input
from .model import Conversion, Task


def file_tasks(source: str, output: str, conversion: Conversion) -> list[Task]:
    sources = [inside(source, name) for name in conversion.shards] or [source]
    return [Task(output, partial(conversion.write, conversion=conversion, sources=sources))]


def list_folder(folder: str) -> list[str]:
    """Leaves out hidden files, and the summaries that Spark and Dask derive from the data files."""
    system, root = locate(folder)
    found = system.get_file_info(fs.FileSelector(root, recursive=True))
    names = [file.path[len(root.rstrip("/")) + 1 :] for file in found if file.type != fs.FileType.Directory]
    clutter = r"(^|/)(\.|__MACOSX/|_temporary/|_(common_)?metadata$)"
    return sorted(name for name in names if not re.search(clutter, name))


def copy_file(sink: pa.NativeFile, source: str) -> None:
    with open_input(source) as file:
        shutil.copyfileobj(file, sink)


def for_shard(conversion: Conversion, name: str) -> Conversion:
    """Rows are numbered through the data set, though each shard is converted by itself."""
    if not conversion.shard_rows:
        return conversion
    index = next(index for index, pattern in enumerate(conversion.shards) if fnmatchcase(name, pattern))
    rows = conversion.shard_rows
    return replace(conversion, first_row=sum(rows[:index]), shard_rows=[rows[index]])


def folder_tasks(
    source: str,
    output: str,
    conversions: list[Conversion],
    names: Sequence[str] = (),
    copied: Sequence[str] = (),
    left_out: Sequence[str] = (),
    descriptions: dict[str, tuple[str, str | None]] | None = None,
) -> list[Task]:
    """Without `names` the folder is listed now, so it may have more shards than when this script was made.

    `descriptions` has, for each file that describes the columns, its SHA-256 and the text that replaces it.
    """
    (source_system, source_root), (output_system, output_root) = locate(source), locate(output)
    if (
        not names
        and source_system.type_name == output_system.type_name
        and f"{output_root}/".startswith(f"{source_root}/")
    ):
        raise ValueError(f"Write to a folder outside {source}")
    tasks = []
    for name in names or list_folder(source):
        path, base = inside(source, name), name.rpartition("/")[2]
        matching = [one for one in conversions if any(fnmatchcase(name, pattern) for pattern in one.shards)]
        if name in left_out:
            continue
        if matching and name not in copied:
            conversion = for_shard(matching[0], name)
            name = re.sub(r"(?<=[^/])\.[A-Za-z]\w*$", "", name) + conversion.suffix if conversion.suffix else name
            tasks.append(Task(inside(output, name), partial(conversion.write, conversion=conversion, sources=[path])))
            continue
        if name not in copied and re.search(r"(?i)\.(parquet|parq|pq|arrows?|feather|ipc|np[yz]|safetensors)$", name):
            raise ValueError(f"{path} belongs to no data set that this script knows; make the script again")
        write = partial(copy_file, source=path)
        describes = base in ("dataset_info.json", "dataset_infos.json", "state.json", "README.md")
        if descriptions is not None and (describes or name in descriptions):
            digest, text = descriptions.get(name, (None, None))
            with open_input(path) as file:
                if hashlib.sha256(file.read()).hexdigest() != digest:
                    raise ValueError(f"{path} is not the file that this script was made for; make the script again")
            if text is not None:
                write = methodcaller("write", text.encode())
        tasks.append(Task(inside(output, name), write, is_shard=False))
    if not any(task.is_shard for task in tasks):
        raise ValueError(f"{source} holds no shard that this script converts")
    if len({task.output for task in tasks}) < len(tasks):
        raise ValueError("Two files would be written under one name")
    return tasks
