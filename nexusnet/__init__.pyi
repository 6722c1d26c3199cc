from .archive.diff import diff as diff
from .archive.rerun import rerun as rerun
from .errors import InputError as InputError
from .figures import plot as plot
from .figures import render as render
from .figures.charts.significance import plot_mantel as plot_mantel
from .figures.charts.significance import plot_phi as plot_phi
from .figures.charts.taxa import plot_groups as plot_groups
from .figures.charts.taxa import plot_ordination as plot_ordination
from .figures.charts.taxa import plot_treetest as plot_treetest
from .figures.charts.words import plot_cloud as plot_cloud
<<<<<<< ours
from .figures.maps.places import plot_map as plot_map
=======
from .figures.haplotypes.census import haplotypes as haplotypes
>>>>>>> theirs
from .formats.frames import to_frame as to_frame
from .formats.graphs import to_networkx as to_networkx
from .methods.neighbornet import neighbor_net as neighbor_net
from .methods.networks.layout import layout as layout
from .methods.networks.outline import outline as outline
from .methods.trees import bionj as bionj
from .methods.trees import neighbor_joining as neighbor_joining
from .methods.trees import upgma as upgma
from .model import Characters as Characters
from .model import Cycle as Cycle
from .model import Distances as Distances
from .model import Network as Network
from .model import Splits as Splits
from .model import Taxa as Taxa
from .model import Tree as Tree
from .model import Trees as Trees
from .nexus import Document as Document
from .pipeline.citing import cite as cite
from .pipeline.filtering import filter_characters as filter_characters
from .pipeline.filtering import filter_splits as filter_splits
from .pipeline.filtering import filter_taxa as filter_taxa
from .pipeline.sources import read as read
from .pipeline.sources import write as write
from .pipeline.stages import bootstrap as bootstrap
from .pipeline.stages import cycle as cycle
from .pipeline.stages import distances as distances
from .pipeline.stages import network as network
from .pipeline.stages import run as run
from .pipeline.stages import splits as splits
from .pipeline.stages import tree as tree
from .pipeline.summary import info as info
from .studies.classes import groups as groups
from .studies.classes import neighbours as neighbours
from .studies.mantel import mantel as mantel
from .studies.ordination import ordinate as ordinate
from .studies.recombination import phi as phi
from .studies.tree_test import treetest as treetest
from .text.cloud import cloud as cloud
from .text.frequencies import words as words

__version__: str
