"""Optional forms that SplitsTree4's manual allows and its saved files never show."""

import nexusnet
from nexusnet.nexus import parse
from nexusnet.pipeline.recipe import Recipe

TEXT = b"""#NEXUS
BEGIN TAXA; DIMENSIONS NTAX=3; TAXLABELS a b c; TAXINFO x y z; END;
BEGIN SPLITS; DIMENSIONS NSPLITS=2; FORMAT LABELS=NO WEIGHTS=YES; THRESHOLD=0;
PROPERTIES FIT=90 COMPATIBLE; CYCLE 1 2 3; SPLITSLABELS one two;
MATRIX 0.5 1, 0.25 3,; END;
BEGIN NETWORK; DIMENSIONS NTAX=3 NVERTICES=3 NEDGES=2; DRAW ROTATE=1.5;
TRANSLATE 1 a, 2 b, 3 c,;
VERTICES 1 0 0 WIDTH=4 HEIGHT=5 SHAPE=RECT FGC=255 0 0 BGC=0 0 255 LINE=2,
2 0.5 0 SHAPE=OVAL, 3 0.75 0,;
VLABELS 1 'first' X=3 Y=4 FGC=0 255 0 FONT='Serif-BOLD-12',;
EDGES 1 1 2 ECLASS=1 FGC=9 9 9 LINE=3, 2 2 3 ECLASS=2,; END;
BEGIN ST_ASSUMPTIONS; SPLITSPOSTPROCESS NO LEASTSQUARES FILTER=WEAKLYCOMPATIBLE;
EXTAXA=NONE; EXCHAR=NONE; EXTREES=NONE; EXCLUDE NO GAPS NO NONPARSIMONY NO CONSTANT NO CODON1;
LAYOUTSTRATEGY=KEEP; NO AUTOLAYOUTNODELABELS; UPTODATE; END;
"""


def test_they_are_read():
    document = parse(TEXT, "manual").validated()
    network, settings = document.network, document.assumptions
    assert (document.splits.weights.tolist(), document.splits.labels) == (
        [0.5, 0.25],
        ("one", "two"),
    )
    assert network.vertex_styles[0] == (4, 5, 2, "r", (255, 0, 0), (0, 0, 255))
    assert network.vertex_labels[0][:3] == ("first", "Serif-BOLD-12", (0, 255, 0))
    assert (network.edge_splits.tolist(), network.view.rotation) == ([0, 1], 1.5)
    assert settings.hidden_taxa == settings.hidden_characters == settings.hidden_trees == ()
    assert settings.exclusion == type(settings.exclusion)()
    assert [str(step) for step in Recipe.of(document).filters] == ["greedy-weakly-compatible"]
    assert nexusnet.network(document).splits.labels == ("one", "two")
