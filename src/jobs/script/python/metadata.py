"""Brings in line the schema entries that describe the changed columns."""

import json
from collections.abc import Callable

from .model import Names


def without_entries(metadata: dict[bytes, bytes], remove: list[bytes]) -> dict[bytes, bytes]:
    """Other writers leave copies of the schema, which their readers trust over the file's own."""
    return {key: text for key, text in metadata.items() if key not in remove}


def edited_metadata(
    metadata: dict[bytes, bytes], remove: list[bytes], edits: dict[bytes, Callable[[dict], None]], add: bytes = b""
) -> dict[bytes, bytes]:
    """An entry that cannot be understood is dropped, except `add`, which is started afresh."""
    result = without_entries(metadata, remove)
    for key, edit in edits.items():
        try:
            entry = json.loads(result.get(key, b""))
        except ValueError:
            entry = None
        if isinstance(entry, dict) or key == add:
            entry = entry if isinstance(entry, dict) else {}
            edit(entry)
            result[key] = json.dumps(entry, separators=(",", ":"), ensure_ascii=False).encode()
        else:
            result.pop(key, None)
    return result


def edit_huggingface(entry: dict, features: dict[Names, dict | None], salt: str = "") -> None:
    """With a stale feature `datasets` loads the old shape, and with a stale fingerprint a cached result."""

    def child(parent: dict, name: str) -> dict:
        if not isinstance(parent.get(name), dict):
            parent[name] = {}
        if parent[name].get("_type") == "Sequence":  # Before datasets 4.0, this meant a struct of lists.
            parent[name] = {key: parent[name] | {"feature": item} for key, item in parent[name]["feature"].items()}
        return parent[name]

    for (*structs, name), feature in features.items():
        parent = entry
        for struct in ("info", "features", *structs):
            parent = child(parent, struct)
        if feature is None:
            parent.pop(name, None)
        else:
            parent[name] = feature
    if isinstance(entry.get("fingerprint"), str):
        digest = 0xCBF29CE484222325  # FNV-1a
        for byte in (entry["fingerprint"] + salt).encode():
            digest = (digest ^ byte) * 0x100000001B3 % 2**64
        entry["fingerprint"] = f"{digest:016x}"


def edit_pandas(entry: dict, changed: list[str], dropped: list[str], index: tuple[int, ...] = ()) -> None:
    if index:
        entry["index_columns"][0].update(zip(("start", "stop", "step"), index, strict=True))
    for column in list(entry.get("columns") or ()):
        name = column.get("name") if column.get("field_name") is None else column["field_name"]
        if name in dropped:
            entry["columns"].remove(column)
        elif name in changed:
            column.update(pandas_type="object", numpy_type="object", metadata=None)
