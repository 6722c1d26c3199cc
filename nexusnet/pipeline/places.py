"""Turning the coordinates that a file holds into the data of a document."""

from __future__ import annotations

import numpy as np

from nexusnet.errors import InputError, listing
from nexusnet.formats.places import places_in
from nexusnet.messages import note
from nexusnet.nexus import Document
from nexusnet.pipeline.selection import opened


def with_coordinates(source: Document) -> Document:
    """The places that have coordinates, with the latitude and longitude as their characters."""
    with opened(source) as document:
        if (places := places_in(document)) is None:
            raise InputError(
                "geographic needs coordinates, and the file holds none; give a KML file, or a "
                "table with the columns latitude and longitude"
            )
        known = ~np.isnan(places.latitudes)
        if not known.any():
            raise InputError(
                "no taxon has one latitude and longitude; fill them in or, for the populations "
                "of a PopART file, add --populations traits"
            )
        coordinates = places.characters().take_taxa(np.flatnonzero(known))
        if not known.all():
            lacking = listing(places.taxa.take(np.flatnonzero(~known)))
            note(f"left out {lacking}, for which there are no coordinates")
        elif document.characters and document.characters.labels == coordinates.labels:
            return source
        facts = document.traits if places.taxa == document.taxa else None
        traits = [facts.take(np.flatnonzero(known).tolist())] if facts else []
        return Document.of(coordinates, *traits, source=document.source)
