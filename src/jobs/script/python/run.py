"""The script's command line, here or on Dask."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

import pyarrow as pa

from .files import exists, save
from .model import Task


def run_on_dask(address: str, source: str, output: str, tasks: list[Task]) -> None:
    """Each task runs this script for one shard in a process of its own, which leaves the worker's pyarrow as it was."""
    from distributed import Client, as_completed

    def convert_shard(shard: str) -> str | None:
        command = [sys.executable, "-", f"--input={source}", f"--output={output}", f"--only={shard}", "--force"]
        result = subprocess.run(command, input=script, capture_output=True, check=False)
        return f"{shard}: {result.stderr.decode(errors='replace').strip()}" if result.returncode else None

    with open(__file__, "rb") as file:
        script = file.read()
    with Client(address) as client:
        futures = client.map(convert_shard, [task.output for task in tasks], pure=False)
        errors = [error for _, error in as_completed(futures, with_results=True) if error]
    if errors:
        raise ValueError("\n".join(errors))


def main(plan: Callable[[str, str], list[Task]], source: str, output: str, force: bool) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--input", default=source, help="a path, or a URI such as s3://bucket/data")
    parser.add_argument("--output", default=output, help="a path or URI")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run one task a shard on this Dask cluster")
    parser.add_argument("--force", action="store_true", default=force, help="replace files that exist")
    parser.add_argument("--resume", action="store_true", help="keep files that exist, and write the rest")
    parser.add_argument("--only", metavar="FILE", help="write only this output file")
    options = parser.parse_args()
    # A worker may have another working directory.
    source, output = (path if "://" in path else os.path.abspath(path) for path in (options.input, options.output))

    # Tensors are read as plain storage, since pyarrow refuses some valid metadata and misreads some permutations.
    for name in ("arrow.fixed_shape_tensor", "arrow.variable_shape_tensor"):
        with suppress(KeyError):
            pa.unregister_extension_type(name)

    try:
        tasks = [task for task in plan(source, output) if options.only in (None, task.output)]
        if not tasks:
            raise ValueError(f"{options.only} is not one of the files to write")
        if options.resume:
            tasks = [task for task in tasks if not exists(task.output)]
        for task in tasks:
            if not options.force and exists(task.output):
                raise ValueError(f"{task.output} exists; add --force to replace it")
        shards = [task for task in tasks if task.is_shard]
        if options.scheduler:
            run_on_dask(options.scheduler, source, output, shards)
        # Side files come last, since their presence tells a loader that the folder is whole.
        for task in ([] if options.scheduler else shards) + [task for task in tasks if not task.is_shard]:
            save(task)
    except (ValueError, KeyError, OSError, pa.ArrowException) as error:
        parser.exit(2, f"{error}\n")
