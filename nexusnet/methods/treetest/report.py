"""A tree test as JSON, as a table and as text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from nexusnet.messages import note
from nexusnet.methods.treetest.inequalities import diagnostics
from nexusnet.methods.treetest.moments import subset_name
from nexusnet.model import Taxa

if TYPE_CHECKING:
    from nexusnet.methods.treetest.testing import SubsetTests, TreeTest

_MOST_IN_JSON = 10_000
_MOST_IN_TEXT = 4
_TAXA_IN_TEXT = 10


def as_json(result: TreeTest) -> dict[str, Any]:
    report = {"taxa": result.taxa, "compatible": result.compatible, **result.resampling._asdict()}
    for name, tests in result.tests.items():
        summary = _summary(result.taxa, tests)
        if len(tests.members) <= _MOST_IN_JSON:
            summary["subsets"] = list(_details(result.taxa, tests))
        else:
            note(f"JSON lists up to {_MOST_IN_JSON:,} {name} one by one; CSV lists them all")
        report[name] = summary
    return report


def _summary(taxa: Taxa, tests: SubsetTests) -> dict[str, Any]:
    tested, failed = (column.tolist() for column in tests.by_taxon(len(taxa)))
    return {
        "tested": len(tests.members),
        "degenerate": int(tests.outcome.degenerate.sum()),
        "failures": {name: int((~held).sum()) for name, held in tests.outcome.passes.items()},
        "taxa": {taxon: {"tested": tested[i], "failed": failed[i]} for i, taxon in enumerate(taxa)},
    }


def _details(taxa: Taxa, tests: SubsetTests) -> Iterator[dict[str, Any]]:
    sections: dict[str, Mapping[str, Any]] = {
        "moments": {("s" if s[1:] else "m") + subset_name(s): v for s, v in tests.moments.items()},
        "slacks": tests.outcome.slacks,
        "passes": tests.outcome.passes,
        "bootstrap": tests.bootstrap,
        "posterior": tests.posterior,
        "diagnostics": diagnostics(tests.moments),
    }
    for row, members in enumerate(tests.members):
        counts = [int(count) if count.is_integer() else count for count in tests.counts[:, row]]
        yield {
            "taxa": taxa.take(members),
            "compatible": bool(tests.outcome.passes["all"][row]),
            "degenerate": bool(tests.outcome.degenerate[row]),
            "counts": counts,
        } | {
            section: {
                name: v[row].item() if np.isfinite(v[row]) else None for name, v in of.items()
            }
            for section, of in sections.items()
        }


def rows(result: TreeTest) -> Iterator[list[object]]:
    """A row for each subset. Triples leave the columns of quartets blank, and the reverse."""
    tables = [_columns(result.taxa, tests) for tests in result.tests.values()]
    headings = list({heading: None for table in reversed(tables) for heading in table})
    yield [*headings]
    for table in tables:
        blank = [None] * len(table["verdict"])
        yield from map(list, zip(*(table.get(heading, blank) for heading in headings), strict=True))


def _columns(taxa: Taxa, tests: SubsetTests) -> dict[str, list[Any]]:
    outcome, labels = tests.outcome, np.array(taxa, object)
    columns = {f"taxon {i + 1}": labels[column] for i, column in enumerate(tests.members.T)}
    columns["verdict"] = np.where(outcome.passes["all"], "compatible", "incompatible")
    columns["degenerate"] = outcome.degenerate.astype(np.int64)
    columns["columns"] = tests.counts.sum(axis=0).round()
    if tests.bootstrap:
        columns |= {"bootstrap": tests.bootstrap["all"], "posterior": tests.posterior["all"]}
    columns |= outcome.slacks
    return {heading: values.tolist() for heading, values in columns.items()}


def text(result: TreeTest) -> str:
    """Each subset in full if there are few, else the failures by constraint and by taxon."""
    paragraphs: list[Iterator[str]] = []
    for name, tests in result.tests.items():
        if len(result.taxa) <= _MOST_IN_TEXT:
            paragraphs += map(_subset_lines, _details(result.taxa, tests))
        else:
            paragraphs.append(_summary_lines(name, result.taxa, tests))
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def _subset_lines(subset: dict[str, Any]) -> Iterator[str]:
    verdict = "compatible with a tree" if subset["compatible"] else "incompatible with a tree"
    names = ", ".join(f"{number} {taxon}" for number, taxon in enumerate(subset["taxa"], 1))
    yield f"{names}: {verdict}" + " (degenerate: a covariance is 0)" * subset["degenerate"]
    yield f"  {'constraint':<10} {'holds':>5} {'slack':>9} {'bootstrap':>9} {'posterior':>9}"
    slacks = subset["slacks"]
    least = {"Q1": min((slacks[name] for name in slacks if name.startswith("Q1")), default=None)}
    for name, held in subset["passes"].items():
        figures = [
            ((slacks | least).get(name), 4),
            (subset["bootstrap"].get(name), 3),
            (subset["posterior"].get(name), 3),
        ]
        cells = (" " * 9 if value is None else f"{value:9.{digits}f}" for value, digits in figures)
        yield f"  {name:<10} {'yes' if held else 'no':>5} {' '.join(cells)}".rstrip()


def _summary_lines(name: str, taxa: Taxa, tests: SubsetTests) -> Iterator[str]:
    summary = _summary(taxa, tests)
    failures, total = summary["failures"], summary["tested"]
    failed = failures.pop("all")
    yield f"{failed:,} of {total:,} {name} are incompatible with a tree ({failed / total:.1%})"
    yield "  by constraint: " + ", ".join(f"{c} {n:,}" for c, n in failures.items() if "|" not in c)
    if summary["degenerate"]:
        yield f"  degenerate, with a covariance of 0: {summary['degenerate']:,}"
    if tests.bootstrap:
        sure = np.count_nonzero(np.maximum(tests.bootstrap["all"], tests.posterior["all"]) < 0.05)
        yield f"  with bootstrap share and posterior probability both under 0.05: {sure:,}"
    if failed:
        shares = tests.failure_shares(len(taxa))
        worst = np.argsort(-shares, kind="stable")[:_TAXA_IN_TEXT]
        yield f"  taxa with the largest share of incompatible {name}:"
        yield from (
            f"  {shares[taxon]:8.1%}  {taxa[taxon]}" for taxon in worst if shares[taxon] > 0
        )
