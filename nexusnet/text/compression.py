"""Normalized compression distance."""

import bz2
import lzma
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from nexusnet.errors import check_choice, chosen
from nexusnet.messages import note, progress
from nexusnet.model import Distances, Taxa
from nexusnet.runtime.process import core_count
from nexusnet.text.corpus import XML_FORMS, Corpus, read_corpus

_LZMA_MEMORY = 64 << 20


def _lzma(data: bytes) -> bytes:
    # The raw format has no header to distort the length. The dictionary is no larger than the
    # data, because clearing it takes most of the time.
    size = min(max(len(data), 4096), _LZMA_MEMORY)
    return lzma.compress(
        data, lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA2, "dict_size": size}]
    )


# Each with the number of bytes back that it can find a repeat.
COMPRESSORS: dict[str, tuple[Callable[[bytes], bytes], int]] = {
    "lzma": (_lzma, _LZMA_MEMORY),
    "bz2": (bz2.compress, 900_000),
    "zlib": (lambda data: zlib.compress(data, 9), 32 << 10),
}


def compression_distances(
    folder: Corpus,
    *,
    compressor: str = "lzma",
    xml: str = "raw",
    jobs: int | None = None,
    encoding: str | None = None,
) -> Distances:
    """Normalized compression distance (Cilibrasi and Vitanyi) between the texts of a folder.

    NCD = (C(xy) - min(C(x), C(y))) / max(C(x), C(y)), where C is the compressed length of the
    UTF-8 text and C(xy) is the mean over both orders. It may slightly exceed 1. `xml` is "raw",
    "text" or "canonical". n texts take n^2 compressions, on `jobs` threads.
    """
    compress, memory = chosen("compressor", compressor, COMPRESSORS)
    check_choice("XML form", xml, XML_FORMS)
    texts = read_corpus(folder, encoding=encoding, xml=xml)
    taxa = Taxa(texts)
    documents = [text.encode() for text in texts.values()]
    if (longest := sum(sorted(map(len, documents))[-2:])) > memory:
        note(
            f"the two longest texts hold {longest:,} bytes and {compressor} remembers {memory:,}, "
            "so their distances are too large; use lzma, or shorter texts"
        )

    def length(pair: tuple[int, int]) -> int:
        first, second = pair
        return len(compress(documents[first] + (documents[second] if first != second else b"")))

    size = len(taxa)
    lengths = np.empty((size, size))
    with ThreadPoolExecutor(core_count(jobs)) as pool, progress("texts", size) as advance:
        for row in range(size):
            lengths[row] = list(pool.map(length, ((row, column) for column in range(size))))
            advance(1)
    alone, joined = lengths.diagonal(), (lengths + lengths.T) / 2
    distances = (joined - np.minimum.outer(alone, alone)) / np.maximum.outer(alone, alone)
    return Distances(taxa, np.maximum(distances, 0))
