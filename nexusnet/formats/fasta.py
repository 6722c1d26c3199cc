"""Aligned FASTA."""

from __future__ import annotations

from nexusnet.formats.cells import tidy
from nexusnet.formats.inputs import InputFile
from nexusnet.formats.names import escaped, unescaped
from nexusnet.formats.options import ReadOptions
from nexusnet.formats.sequences import Sequences, sequence_texts
from nexusnet.model import Characters
from nexusnet.model.taxa import check_taxon_count
from nexusnet.nexus import Document


def read(file: InputFile, options: ReadOptions) -> Document:
    """The whole line after '>' names a taxon. Lines that start with ';' are comments."""
    text = file.text(options.encoding)
    check_taxon_count(text.count("\n>") + text.startswith(">"))
    names: list[str] = []
    parts: list[list[str]] = []
    lines: list[int] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith(">"):
            names.append(unescaped(tidy(line[1:])))
            parts.append([])
            lines.append(number)
        elif parts and not line.startswith(";"):
            parts[-1].extend(line.split())
    sequences = Sequences(names, list(map("".join, parts)), lines)
    return Document.of(sequences.characters(file.name, options), source=file.name)


def write(characters: Characters) -> str:
    names = escaped(characters.taxa, r"[^\S \u3000]|^\s|\s$")
    texts = sequence_texts(characters)
    return "".join(f">{name}\n{text}\n" for name, text in zip(names, texts, strict=True))
