"""What a comparison finds, as text for people and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nexusnet.errors import listing
from nexusnet.model.arrays import Bools, Floats
from nexusnet.model.columns import pandas
from nexusnet.nexus.blocks import name_of

if TYPE_CHECKING:
    from pandas import DataFrame

_FAR_ABOVE = 10
_COLUMNS = ["block", "kind", "summary", "total"]


class Tolerance(NamedTuple):
    """Numbers agree within `absolute` plus `relative` times the largest number in their block.

    The default allows for SplitsTree4, which saves seven or eight digits.
    """

    relative: float = 1e-6
    absolute: float = 0.0

    def around(self, largest: float) -> float:
        return self.absolute + self.relative * abs(largest)

    def exceeded(self, old: Floats, new: Floats, ordinary: float) -> Bools:
        """Which values differ. A number far above an `ordinary` one widens only its own slack."""
        sizes = np.maximum(np.abs(old), np.abs(new))
        scale = np.maximum(sizes, min(sizes.max(initial=0), _FAR_ABOVE * ordinary))
        differs: Bools = np.abs(old - new) > self.absolute + self.relative * scale
        return differs


class Item(NamedTuple):
    """One cell, split or setting, with its value in each file; None where it is absent."""

    subject: str
    taxa: Sequence[str]
    a: Any
    b: Any

    def __str__(self) -> str:
        subject = " ".join(filter(None, [self.subject, listing(self.taxa, 8)]))
        values = [_shown(value) for value in (self.a, self.b) if value is not None]
        return f"{subject}: {' -> '.join(values)}" if values else subject


def _shown(value: object) -> str:
    return f"{value:.7g}" if isinstance(value, float) else str(value)


class Difference(NamedTuple):
    """One kind of difference in one block. `items` holds the first of `total`, largest first."""

    model: type
    kind: str
    summary: str
    total: int = 1
    items: Sequence[Item] = ()

    @property
    def block(self) -> str:
        return name_of(self.model)

    def __str__(self) -> str:
        example = (
            f"; {'for example' if self.total > 1 else 'namely'} {self.items[0]}"
            if self.items
            else ""
        )
        return self.summary + example

    def to_json(self) -> dict[str, Any]:
        return {
            "block": self.block,
            "kind": self.kind,
            "summary": self.summary,
            "total": self.total,
            "items": [item._asdict() for item in self.items],
        }


@dataclass(frozen=True)
class Diff:
    """How file b differs from file a. Like a list, it is true when it holds any difference."""

    differences: Sequence[Difference]
    robinson_foulds: int | None = None
    """The distance between the first trees of the files, on the taxa they share."""

    def __len__(self) -> int:
        return len(self.differences)

    def __iter__(self) -> Iterator[Difference]:
        return iter(self.differences)

    @property
    def same(self) -> bool:
        return not self.differences

    @property
    def first_block(self) -> str | None:
        """Where the two files part; the later blocks usually differ because of it."""
        return self.differences[0].block if self.differences else None

    @property
    def summary(self) -> str:
        """One line: what differs in the first block that does, and the names of the others."""
        first = "; ".join(each.summary for each in self if each.block == self.first_block)
        others = list(dict.fromkeys(each.block for each in self))[1:]
        return f"{self.first_block}: {first}" + (f" (also {', '.join(others)})" if others else "")

    def __str__(self) -> str:
        lines = [f"The files first differ in {self.first_block}." if self else "No difference."]
        if self.robinson_foulds is not None:
            lines.append(f"Robinson-Foulds distance between the trees: {self.robinson_foulds}")
        for difference in self:
            lines.append(f"{difference.block}: {difference.summary}")
            lines += [f"  {item}" for item in difference.items]
            if 0 < len(difference.items) < difference.total:
                lines.append(f"  ... and {difference.total - len(difference.items)} more")
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        return {
            "same": self.same,
            "first_block": self.first_block,
            "robinson_foulds": self.robinson_foulds,
            "differences": [difference.to_json() for difference in self],
        }

    def to_frame(self) -> DataFrame:
        """A row for each kind of difference in each block."""
        return pandas().DataFrame([each.to_json() for each in self], columns=_COLUMNS)


@dataclass(frozen=True)
class FolderDiff:
    """The NEXUS files of two folders, by relative path. It is true when anything differs."""

    compared: dict[str, Diff] = field(default_factory=dict)
    only_in_a: list[str] = field(default_factory=list)
    only_in_b: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.only_in_a or self.only_in_b or self.failed or any(self.compared.values()))

    @property
    def same(self) -> bool:
        return not self

    def __str__(self) -> str:
        return self.to_text()

    def to_text(self, *, detail: bool = False) -> str:
        """One line for each file that differs or, with `detail`, all that differs in it."""
        changed = {path: found for path, found in self.compared.items() if found}
        lines = [
            f"== {path}\n{found}\n" if detail else f"{path}: {found.summary}"
            for path, found in changed.items()
        ]
        lines += [f"Only in A: {path}" for path in self.only_in_a]
        lines += [f"Only in B: {path}" for path in self.only_in_b]
        lines += [f"Unreadable: {cause}" for cause in self.failed.values()]
        return "\n".join([*lines, f"{len(changed)} of {len(self.compared)} compared files differ."])

    def to_json(self) -> dict[str, Any]:
        files = [
            {"path": path, "status": "differs" if found else "same", **found.to_json()}
            for path, found in self.compared.items()
        ]
        files += [{"path": path, "status": "only_in_a"} for path in self.only_in_a]
        files += [{"path": path, "status": "only_in_b"} for path in self.only_in_b]
        files += [{"path": p, "status": "failed", "error": e} for p, e in self.failed.items()]
        return {"same": self.same, "files": sorted(files, key=lambda entry: entry["path"])}

    def to_frame(self) -> DataFrame:
        """A row for each kind of difference in each file, and one for each file that has none."""
        files = self.to_json()["files"]
        rows = [file | each for file in files for each in file.get("differences") or [{}]]
        return pandas().DataFrame(rows, columns=["path", "status", *_COLUMNS])


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
