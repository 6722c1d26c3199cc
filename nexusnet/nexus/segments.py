"""The segments of a document, and their bytes. A segment is a block or the text between two."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from nexusnet import files
from nexusnet.model import Taxa, Value
from nexusnet.nexus.blocks import BLOCKS, NAMES
from nexusnet.nexus.parsed import ParsedFile
from nexusnet.nexus.spelling import Spelling
from nexusnet.nexus.syntax.outline import Block
from nexusnet.nexus.syntax.printer import Node, print_block
from nexusnet.nexus.syntax.text import FileText, Patch, Span, unmarked

_LINES_AT_A_TIME = 32

UNUSED = "unused_"


class Original(NamedTuple):
    """A stretch of the file as it was read. `patches` replace smaller stretches within it."""

    span: Span
    block: Block | None = None
    name: str | None = None
    model: type | None = None
    used: bool = False
    """Whether the document's value of this class comes from here."""
    patches: frozenset[Patch] = frozenset()

    def patched(self, patches: Iterable[Patch]) -> Original:
        # What is put at the very start belongs to the text before the first block, even if empty.
        start, end = (self.span[0] if self.block or self.span[0] else -1), self.span[1]
        inside = {patch for patch in patches if start < patch[0][1] <= end}
        return self._replace(patches=self.patches | inside) if inside else self

    def renamed(self, name: str) -> Original:
        assert self.block
        others = {patch for patch in self.patches if patch[0] != self.block.name_span}
        patches = frozenset({*others, (self.block.name_span, name)})
        return self._replace(name=name, patches=patches)

    def set_aside(self) -> Original:
        """The block under a name that no program reads."""
        return self.renamed(f"{UNUSED}{self.name}")._replace(model=None, used=False)

    def chunks(self) -> Iterator[Span | str]:
        at, end = self.span
        for (start, stop), text in sorted(self.patches, key=lambda patch: patch[0]):
            if start >= at:
                yield from ((at, start), text)
                at = stop
        yield at, end


class NewBlock(NamedTuple):
    """A new block. Its text is made only when the document is written."""

    value: Value
    remarks: str = ""
    """Comments carried over from the block that it stands for."""
    other_name: str | None = None

    @property
    def model(self) -> type:
        return type(self.value)

    @property
    def name(self) -> str:
        return self.other_name or NAMES[self.model]

    def renamed(self, name: str) -> NewBlock:
        return self._replace(other_name=name)

    @property
    def used(self) -> bool:
        return True

    def chunks(self, spelling: Spelling) -> Iterator[str]:
        def children() -> Iterator[Node | str]:
            yield self.remarks
            yield from BLOCKS[self.model].writer(self.value, spelling)
            yield spelling.stand_ins_note()  # they are known only once the rest is printed

        if self.model is Taxa:
            yield spelling.labels_note()
        yield from print_block(self.name, Node(BLOCKS[self.model].rule, children()))


Segment = Original | NewBlock


def patched(segments: Iterable[Segment], patches: Sequence[Patch]) -> list[Segment]:
    return [s.patched(patches) if isinstance(s, Original) else s for s in segments]


def cut(parsed: ParsedFile) -> list[Segment]:
    """A file as segments.

    Each block owns the line end before it and the one after it. Otherwise every replacement would
    leave one more blank line.
    """
    text, blocks = parsed.file.text, parsed.blocks
    starts = [block.start - _line_end_before(text, block.start) for block in blocks] + [len(text)]
    trailer = re.compile(r"(?:[ \t]*\[[^\[\]\r\n]{0,40}\])?(?:\r\n|\r|\n)?")
    segments: list[Segment] = [Original((0, starts[0]))]
    for index, block in enumerate(blocks):
        following = starts[index + 1]
        after = trailer.match(text, block.end, following)
        end = after.end() if after else block.end
        model = parsed.models.get(block)
        used = model is not None and model in parsed.used and block in parsed.used[model]
        segments.append(Original((starts[index], end), block, block.name, model, used))
        if end < following:
            segments.append(Original((end, following)))
    return segments


def _line_end_before(text: str, offset: int) -> int:
    return 2 if text.endswith("\r\n", 0, offset) else int(text.endswith(("\r", "\n"), 0, offset))


def encode(
    segments: Sequence[Segment], file: FileText, encoding: str, spelling: Callable[[], Spelling]
) -> bytes:
    """The bytes of the segments. In the file's own encoding, kept text keeps its bytes."""
    mark = files.encode("", encoding)
    encoding = codecs.lookup(encoding).name
    codec = unmarked(encoding)
    if encoding == file.encoding:
        mark, codec = file.byte_order_mark, file.codec
    elif mark:
        mark = "\ufeff".encode(codec)
    kept = [
        chunk for segment in segments if isinstance(segment, Original) for chunk in segment.chunks()
    ]
    spans = [chunk for chunk in kept if isinstance(chunk, tuple)]
    at = file.byte_offsets(end for span in spans for end in span) if codec == file.codec else {}
    pieces = [mark]
    for segment in segments:
        if isinstance(segment, NewBlock):
            lines = segment.chunks(spelling())
            while text := "".join(islice(lines, _LINES_AT_A_TIME)):
                pieces.append(files.encode(text.replace("\n", file.newline), codec))
            continue
        for chunk in segment.chunks():
            if isinstance(chunk, str):
                pieces.append(files.encode(chunk, codec))
            elif at:
                pieces.append(file.data[at[chunk[0]] : at[chunk[1]]])
            else:
                pieces.append(files.encode(file.text[chunk[0] : chunk[1]], codec))
    return b"".join(pieces)
