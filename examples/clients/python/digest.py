"""Recomputes CheckResponse.action_digest, as docs/operations.md defines it."""

import hashlib
import struct
from collections.abc import Mapping
from typing import Any


def action_digest(tool: str, args: Mapping[str, Any]) -> str:
    encoded = b"sqlguard.v1.Action:" + encode(tool) + encode(args)
    return "sha256:" + hashlib.sha256(encoded).hexdigest()


def encode(value: Any) -> bytes:
    if value is None:
        return b"n"
    if isinstance(value, bool):
        return b"t" if value else b"f"
    if isinstance(value, int | float):
        return b"d" + struct.pack(">d", value).hex().encode()
    if isinstance(value, str):
        return b"s%d:%b" % (len(value.encode()), value.encode())
    if isinstance(value, Mapping):
        pairs = (encode(key) + encode(value[key]) for key in sorted(value, key=str.encode))
        return b"m%d:%b" % (len(value), b"".join(pairs))
    return b"l%d:%b" % (len(value), b"".join(map(encode, value)))
