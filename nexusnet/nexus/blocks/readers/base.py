"""What the readers of all blocks share: their commands, their faults and their taxa."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, cast

from lark import Token, Transformer, Tree
from lark.exceptions import VisitError

from nexusnet.errors import InputError, did_you_mean, listing
from nexusnet.model import Taxa, Value
from nexusnet.model.taxa import MAX_TAXA, check_taxon_count
from nexusnet.nexus.blocks import BLOCKS
from nexusnet.nexus.notes import STAND_INS, expect
from nexusnet.nexus.parsed import Findings, ParsedFile
from nexusnet.nexus.syntax.grammar import terminal
from nexusnet.nexus.syntax.outline import Block, Command
from nexusnet.nexus.syntax.parser import at, end_of
from nexusnet.nexus.syntax.settings import Settings
from nexusnet.nexus.syntax.text import shown, unquote
from nexusnet.nexus.taxon_index import TaxonIndex

MAX_FAULTS = 100
_AGAIN = " (again)"

Placed = tuple[int, str]
"""An offset, and the text that begins there."""
Order = Sequence[int | None]
"""The taxon of each row of a matrix. A row without one has None, and a fault."""


class Line(NamedTuple):
    """A line of a matrix. Only FORMAT tells whether its first word is a label."""

    offset: int
    first_word: str
    rest: str

    @property
    def rest_offset(self) -> int:
        return self.offset + len(self.first_word)

    def without_label(self) -> Line:
        return Line(self.offset, "", self.first_word + self.rest)


class BlockReader(Transformer[Token, Any]):
    """Reads one type of block, once.

    A method with the name of a rule turns that rule's tree into plain data. `value` then puts the
    commands together, because what a row means depends on DIMENSIONS and FORMAT.
    """

    def __init__(self, parsed: ParsedFile, block: Block) -> None:
        super().__init__(visit_tokens=False)
        self.parsed, self.file, self.block = parsed, parsed.file, block
        self.commands: dict[Command, Any] = {}
        """What each command of the block was transformed into."""
        self.findings = Findings()
        self.faults = self.findings.faults

    def read(self) -> Findings:
        with self.checking(self.block.start, limit=None):
            self.open(self.block)
            self.findings.value = self.value()
        return self.findings

    def value(self) -> Value | None:
        raise NotImplementedError

    # Commands

    def open(self, block: Block) -> None:
        """Parse a block and transform its commands."""
        self.block, row = block, BLOCKS[self.parsed.models[block]]
        if block.cut_off and not row.may_be_unfinished:
            raise block.lacks_end()
        try:
            contents = self.transform(block.parse(row.rule))
        except VisitError as error:
            raise error.orig_exc from None
        self.commands = dict(zip(block.commands, contents, strict=True))
        self.findings.unread += [key for key, content in self.commands.items() if content is None]

    def blocks(self) -> Iterator[Block]:
        """Open each block in turn, for the types whose blocks add up."""
        yield self.block
        for block in self.parsed.used[self.parsed.models[self.block]][1:]:
            self.open(block)
            yield block

    def other_command(self, _: object) -> None:
        return None

    def __default__(self, data: str, children: list[Any], meta: object) -> Any:
        """A rule without a method becomes the list of its children, but a setting stays a tree."""
        return Tree(data, children) if data.endswith(("setting", "negation")) else children

    def get(self, name: str, default: Any = ()) -> Any:
        """What the command of this name was transformed into, if the block has one."""
        command = self.block.find(name)
        return self.commands[command] if command else default

    def need(self, name: str) -> Any:
        return self.commands[self.block.need(name)]

    def span(self, tokens: Sequence[Token]) -> Placed:
        """The text from the first of some tokens to the last, which numpy can decode at once."""
        return at(tokens[0]), self.file.masked[at(tokens[0]) : end_of(tokens[-1])]

    def cut_at_commas(self, run: Token) -> Iterator[Placed]:
        """The rows of a wide token in which each row ends in a comma."""
        text, start, next_row = self.file.masked, at(run), re.compile(r",\s*").match
        while (comma := text.find(",", start, end_of(run))) >= 0:
            yield start, text[start:comma]
            start = cast("re.Match[str]", next_row(text, comma)).end()

    def settings(self, name: str) -> Settings:
        return Settings(self.file, name, *(self.commands[each] for each in self.block.named[name]))

    @cached_property
    def counts(self) -> Settings:
        return self.settings("dimensions")

    # Faults and quirks

    def quirk(self, description: str) -> None:
        self.findings.quirks.setdefault(self.block, description)

    def error(self, message: str, command_name: str) -> InputError:
        return self.file.error(message, self.block.need(command_name).start)

    def fault(self, error: InputError, limit: int | None = MAX_FAULTS) -> None:
        """Record a problem after which reading can go on, so that `check` finds the next too."""
        if limit and len(self.faults) >= limit:
            raise self.block.error(f"the {self.block.name} block has too many problems to list")
        self.faults.append(error)

    @contextmanager
    def checking(self, offset: int, limit: int | None = MAX_FAULTS) -> Iterator[None]:
        """Record what the enclosed code raises as a fault, at `offset` unless it has a place."""
        try:
            yield
        except InputError as error:
            self.fault(error if error.line else self.file.error(error.message, offset), limit)

    def check_count(self, key: str, found: int, what: str, counts: Settings | None = None) -> None:
        counts = self.counts if counts is None else counts
        if (stated := counts.count(key)) not in (None, found):
            message = f"{key}={stated}, but found {found} {what}; make the two agree"
            self.fault(counts.error(key, message))

    # Labels

    def label(self, token: str) -> str:
        """The text of a label token, as it is written."""
        text = unquote(token)
        if token and not terminal("PORTABLE_LABEL").fullmatch(token):
            self.quirk(f"the label {shown(text)}")
        self.findings.labels.add(text)
        return text

    def placed(self, tokens: Sequence[Token]) -> list[Placed]:
        return [(at(token), self.label(token)) for token in tokens]

    def original(self, label: str) -> str:
        """The text for which a written label may be a stand-in."""
        stand_ins = self.block.notes.get(STAND_INS, {})
        if label in stand_ins:
            return expect(stand_ins[label], str)
        return self.index.originals.get(label, label)

    def text(self, token: str) -> str:
        return self.original(self.label(token))

    # Taxa

    @property
    def index(self) -> TaxonIndex:
        return self.findings.taxon_index or self.parsed.taxon_index

    @property
    def known_index(self) -> TaxonIndex | None:
        """The taxa, unless this block is to name them and has not done so yet."""
        return self.findings.taxon_index if self.block is self.parsed.naming_block else self.index

    def stated_taxa(self) -> int | None:
        """How many taxa the block should have, if the file says so."""
        stated, taxa = self.counts.count("ntax", MAX_TAXA), self.parsed.block(Taxa)
        if stated is None and self.block is not self.parsed.naming_block:
            return len(self.index)
        if stated is None and taxa:
            return taxa.settings("dimensions").count("ntax", MAX_TAXA)
        return stated

    def name_taxa(self, labels: Sequence[Placed] | int) -> TaxonIndex:
        """The taxa. If this block names them, they have these labels, or are numbered so far."""
        if self.known_index is None:
            written = Taxa.numbered(labels) if isinstance(labels, int) else self._distinct(labels)
            self.findings.taxon_index = TaxonIndex(written, self.parsed.original_labels())
            if (taxa := self.parsed.block(Taxa)) and taxa is not self.block:
                what = f"taxa in the {self.block.name} block"
                self.check_count("ntax", len(written), what, taxa.settings("dimensions"))
        return self.index

    def _distinct(self, labels: Sequence[Placed]) -> Sequence[str]:
        """A duplicate is a fault. It is renamed so that checking can go on."""
        check_taxon_count(len(labels))
        distinct: dict[str, None] = {}
        for offset, label in labels:
            if label in distinct:
                message = f"duplicate taxon '{label}'; give each taxon its own label"
                self.fault(self.file.error(message, offset))
            while label in distinct:
                label += _AGAIN
            distinct[label] = None
        return list(distinct)

    def find_taxon(self, offset: int, label: str) -> int:
        """The taxon that the block names by its label or its number."""
        index = self.index
        if label in index.exact:
            return index.exact[label]
        taxon = index.lookup(label)
        if taxon is None and re.fullmatch(r"[1-9][0-9]{0,8}", label) and int(label) <= len(index):
            taxon = int(label) - 1
        if taxon is None:
            hint = did_you_mean(label[:200], index.written) if len(self.faults) < 3 else ""
            message = f"found {shown(label)}, which is not among the taxa"
            raise self.file.error(f"{message}; a label with a space needs 'quotes'.{hint}", offset)
        self.quirk(f"{shown(label)} for the taxon {shown(index.written[taxon])}")
        return taxon

    def taxa_of_rows(self, labels: Sequence[Placed] | int, *, may_lack: bool = False) -> Order:
        """The taxa of a matrix that has rows with these labels, or so many rows without any."""
        index = self.name_taxa(labels)
        order = list(range(labels)) if isinstance(labels, int) else self._matched(labels)
        self.check_count("ntax", len(order), "rows")
        if len(order) != len(index) and not (may_lack or self.faults):
            absent = listing(index.absent(order))
            message = f"the matrix has {len(order)} rows for {len(index)} taxa"
            raise self.error(f"{message}; it lacks {absent}" if absent else message, "matrix")
        if order != list(range(len(index))):
            self.quirk("rows that are not those of the Taxa block, in its order")
        return order

    def _matched(self, labels: Sequence[Placed]) -> Order:
        index, seen = self.index, set()
        if tuple(label for _, label in labels) == index.written:
            return list(range(len(labels)))
        order: list[int | None] = [None] * len(labels)
        for row, (offset, label) in enumerate(labels):
            with self.checking(offset):
                taxon = self.find_taxon(offset, label)
                while taxon in seen and (label := label + _AGAIN) in index.exact:
                    taxon = index.exact[label]
                if taxon in seen:
                    name = index.taxa[taxon]
                    raise InputError(f"duplicate taxon '{name}'; give each taxon one row")
                seen.add(taxon)
                order[row] = taxon
        return order


def matrix_lines(children: list[Line | Token]) -> list[Line]:
    """The lines of a matrix, with each run of PLAIN_ROWS cut apart."""
    lines = []
    for child in children:
        if isinstance(child, Line):
            lines.append(child)
            continue
        end = at(child)
        for text in child.splitlines(keepends=True):
            end += len(text)
            if text := text.lstrip():
                word = first_word(text)
                lines.append(Line(end - len(text), word, text[len(word) :]))
    return lines


def first_word(row: str) -> str:
    """The PLAIN_WORD with which a row of a wide token begins."""
    return row[: row.index("'", 1) + 1] if row[0] == "'" else row.split(None, 1)[0]
