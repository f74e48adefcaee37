"""Reads the types that a 64-bit Go program carries for its own reflection.

They hold what no published definition does: which fields are pointers, and which are left out when
empty. The layout is that of Go's internal/abi/type.go.
"""

import mmap
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

KINDS = {
    1: "bool",
    5: "int32",
    6: "int64",
    8: "uint8",
    14: "float64",
    21: "map",
    22: "pointer",
    23: "slice",
    24: "string",
    25: "struct",
}
HEADER_SIZE = 48
HAS_EXTRA_STAR, IS_NAMED = 2, 4


class Program:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self.image = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        (table,) = struct.unpack_from("<Q", self.image, 0x28)
        size, count, names_index = struct.unpack_from("<HHH", self.image, 0x3A)
        rows = [struct.unpack_from("<I12xQQQ", self.image, table + i * size) for i in range(count)]
        names = rows[names_index][2]
        sections = {self.text_at(names + name): row for name, *row in rows}
        self.base, self.base_offset, _ = sections[".data.rel.ro"]
        _, self.links, self.links_size = sections[".data.rel.ro.typelink"]

    def text_at(self, offset: int) -> str:
        return self.image[offset : self.image.find(b"\0", offset)].decode()

    def offset(self, address: int) -> int:
        return int(address - self.base + self.base_offset)

    def number(self, code: str, address: int) -> int:
        return int(struct.unpack_from("<" + code, self.image, self.offset(address))[0])

    def counted_text(self, offset: int) -> tuple[str, int]:
        """A text after its length as a varint, and the offset of its end."""
        length = shift = 0
        while True:
            byte = self.image[offset]
            length |= (byte & 0x7F) << shift
            offset, shift = offset + 1, shift + 7
            if byte < 0x80:
                return self.image[offset : offset + length].decode(), offset + length

    def name_and_tag(self, address: int) -> tuple[str, str]:
        start = self.offset(address)
        name, end = self.counted_text(start + 1)
        return name, self.counted_text(end)[0] if self.image[start] & 2 else ""

    def structs(self) -> Iterator["Type"]:
        """Each named struct to which the program has a pointer type."""
        for (link,) in struct.iter_unpack("<i", self.image[self.links :][: self.links_size]):
            linked = Type(self, self.base + link)
            if linked.kind == "pointer" and linked.item.kind == "struct" and linked.item.is_named:
                yield linked.item


@dataclass(frozen=True)
class Field:
    type: "Type"
    tags: dict[str, str]


@dataclass(frozen=True)
class Type:
    program: Program
    address: int

    def at(self, code: str, offset: int) -> int:
        return self.program.number(code, self.address + offset)

    def text(self, offset: int) -> str:
        return self.program.name_and_tag(self.program.base + self.at("i", offset))[0]

    @property
    def kind(self) -> str:
        return KINDS.get(self.at("B", 23) & 31, "other")

    @property
    def is_named(self) -> bool:
        return bool(self.at("B", 20) & IS_NAMED)

    @property
    def name(self) -> str:
        """As Go prints it: "[]v1.Container"."""
        return self.text(40)[1 if self.at("B", 20) & HAS_EXTRA_STAR else 0 :]

    @property
    def package(self) -> str:
        """Of a named struct."""
        return self.text(HEADER_SIZE + 32)

    @property
    def item(self) -> "Type":
        """Of a pointer, a slice or a map."""
        return Type(self.program, self.at("Q", HEADER_SIZE + (8 if self.kind == "map" else 0)))

    @property
    def fields(self) -> Iterator[Field]:
        first, count = self.at("Q", HEADER_SIZE + 8), self.at("Q", HEADER_SIZE + 16)
        for address in range(first, first + 24 * count, 24):
            _, tag = self.program.name_and_tag(self.program.number("Q", address))
            tags = dict(re.findall(r'(\w+):"([^"]*)"', tag))
            yield Field(Type(self.program, self.program.number("Q", address + 8)), tags)
