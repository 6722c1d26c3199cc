"""Giving a redrawn network the look that the user gave the old one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from nexusnet.methods.networks.consistency import misnamed_vertices
from nexusnet.model import Label, Network, Splits


def carry_styles(
    old: Network, new: Network, old_splits: Splits | None, new_splits: Splits | None
) -> Network:
    """`new` with the colours, fonts, label texts, rotation and flips of `old`.

    What was on a taxon's vertex follows the taxon, by name. What was on a split's edges follows
    the split, if it is still there. Positions of labels belong to the old drawing and are dropped,
    and so is a text that was another taxon's name.
    """
    at_old = dict(zip(old.taxa, old.taxon_vertices.tolist(), strict=True))
    old_names, texts = old.taxa_at, {v: label.text for v, label in old.vertex_labels.items()}
    for vertex in misnamed_vertices(old):
        del texts[vertex]
    labels, styles = dict(new.vertex_labels), dict(new.vertex_styles)
    for vertex, names in new.taxa_at.items():
        sources = [at_old[name] for name in names if at_old.get(name, -1) >= 0]
        if marked := [source for source in sources if source in old.vertex_styles]:
            styles[vertex] = old.vertex_styles[marked[0]]
        if looks := [old.vertex_labels[s] for s in sources if s in old.vertex_labels]:
            homes = {name: at_old.get(name, -1) for name in names}
            words = (_text(n, names, texts.get(v), old_names.get(v, [])) for n, v in homes.items())
            labels[vertex] = _unplaced(looks[0])._replace(text=", ".join(dict.fromkeys(words)))
    # A turn that suited the old drawing would tip over one that now has a root or rows.
    shapes = {(each.root is None, each.view.layout == "rectilinear") for each in (old, new)}
    view = old.view._replace(to_scale=new.view.to_scale) if len(shapes) == 1 else new.view
    styled = replace(new, vertex_labels=labels, vertex_styles=styles, view=view)
    if old_splits is None or new_splits is None or not (old.edge_styles or old.edge_labels):
        return styled
    return _with_edge_styles(old, styled, _successors(old_splits, new_splits))


def _text(name: str, company: list[str], text: str | None, shared: list[str]) -> str:
    """The words for one taxon: its old label, unless that was just names or named others too.

    `company` are the taxa on its new vertex, and `shared` those on its old one.
    """
    if text is None:
        return name
    just_names = sorted(text.replace(",", " ").split()) == sorted(
        " ".join(shared).replace(",", " ").split()
    )
    return name if just_names or not set(shared) <= set(company) else text


def _unplaced(label: Label) -> Label:
    return Label(label.text, label.font, label.colour, label.background)


def _successors(old: Splits, new: Splits) -> dict[int, int]:
    """For each old split that survives, its new number. Only the taxa in both count."""
    shared = [name for name in new.taxa if name in old.taxa.indices]

    def keys(splits: Splits) -> list[bytes]:
        sides = splits.sides[:, [splits.taxa.indices[name] for name in shared]]
        return [row.tobytes() if row.any() else b"" for row in sides ^ sides[:, :1]]

    numbers = {key: number for number, key in enumerate(keys(new)) if key}
    return {split: numbers[key] for split, key in enumerate(keys(old)) if key in numbers}


def _with_edge_styles(old: Network, new: Network, successors: Mapping[int, int]) -> Network:
    """Each style goes to all the edges of its split, and each label to the first of them."""
    heirs = [successors.get(split) for split in old.edge_splits.tolist()]
    styles = {heirs[edge]: style for edge, style in old.edge_styles.items()}
    labels = {heirs[edge]: _unplaced(label) for edge, label in old.edge_labels.items()}
    splits = new.edge_splits.tolist()
    firsts = np.unique(new.edge_splits, return_index=True)[1].tolist()
    return replace(
        new,
        edge_styles={edge: styles[split] for edge, split in enumerate(splits) if split in styles},
        edge_labels={edge: labels[splits[edge]] for edge in firsts if splits[edge] in labels},
    )
