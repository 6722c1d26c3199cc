"""Simulate the tutorials' data: python -m tools.make_tutorial_data

Villages, languages, words, snails and bacteria are invented. Innovations are inherited within a
region or a branch, and a few are borrowed across the boundaries.
"""

import csv
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parents[1] / "fixtures" / "tutorials"

# In order along the one road that circles the island.
REGIONS = {
    "North coast": ["霧ヶ浦", "潮見崎", "汐留浜", "鴎泊", "波瀬戸"],
    "East valley": ["柿ノ瀬", "蛍沢", "稲守 (1998)", "稲守 (2018)", "桑折野", "水車谷"],
    "Highlands": ["雲居平", "鹿鳴峠", "杉ノ奥", "霜ヶ原", "岩清水"],
    "South isles": ["珊瑚浦", "南風泊", "月ヶ島", "椿小島", "凪ノ江"],
}
VILLAGES = [village for villages in REGIONS.values() for village in villages]
EARLIER, LATER = "稲守 (1998)", "稲守 (2018)"

CONCEPTS = """snail dragonfly mantis tadpole frog sparrow owl mole ant spider icicle rainbow
thunder whirlpool cliff puddle pumpkin potato maize dandelion thistle mushroom ladle hearth
firewood scarecrow basket sandal heel ankle eyebrow bruise hiccup dazzling ticklish salty tired
tomorrow evening thanks""".split()  # noqa: SIM905
FEATURES = """long_vowels vowel_raising vowel_fusion devoicing nasal_g voiced_stops palatal_s
kwa_kept glottal_stop level_accent late_pitch_fall copula_ja copula_ya negative_n negative_hen
causal_kee causal_sakai directional_sa aspect_yoru polite_nsu""".split()  # noqa: SIM905
SYLLABLES = [consonant + vowel for consonant in "kgsnmrbh" for vowel in "aeou"]

SOUND_CHANGES = """a>ɔ a>æ e>i e>ɛ o>u o>oː u>ɯ u>y k>kʰ k>ɡ ɡ>ŋ s>ʃ s>h r>ɾ r>d b>β b>m h>ɸ h>
m>mʲ n>ɲ e>ə o>ø ɡ>ɣ""".split()  # noqa: SIM905

BRANCHES = [["Aldric", "Avenese", "Arrow"], ["Belmar", "Brisk"], ["Corvan", "Cendric", "Calla"]]
CLADES = [*BRANCHES, BRANCHES[0][:2], BRANCHES[2][:2], BRANCHES[0] + BRANCHES[1]]
LANGUAGES = [language for branch in BRANCHES for language in branch]
EXPERT_TREE = "((((Aldric,Avenese),Arrow),(Belmar,Brisk)),((Corvan,Cendric),Calla));\n"
MEANINGS = """all ash bark belly big bird bite black blood bone burn cloud cold come die dog drink
dry ear earth eat egg eye feather fire fish fly foot full give good green hair hand head hear heart
horn kill knee know leaf liver long louse moon mountain mouth neck new night nose rain red road root
round sand see seed""".split()  # noqa: SIM905

# Each population of snails with its number of samples. Ford is a mixture of Ridge and Marsh.
POPULATIONS = {"Ridge": 7, "Forest": 7, "Ford": 6, "Marsh": 7, "Dune": 7}
SNAILS = {f"{name}{n + 1}": name for name, size in POPULATIONS.items() for n in range(size)}
# The two histories of the genus differ in the parent from which hybrida has a gene.
HISTORIES = [
    ("remota", ((("alba", "nivea"), ("montana", "hybrida")), (("rubra", "rosea"), "palustris"))),
    ("remota", ((("alba", "nivea"), "montana"), (("rubra", "rosea"), ("palustris", "hybrida")))),
]
SPECIES = ["remota", "alba", "nivea", "montana", "hybrida", "rubra", "rosea", "palustris"]


def new_words(count: int, rng: random.Random) -> list[str]:
    words: dict[str, None] = {}
    while len(words) < count:
        words["".join(rng.choices(SYLLABLES, k=rng.choice([2, 3, 3])))] = None
    return list(words)


def area(rng: random.Random) -> list[str]:
    """Where an innovation is found: a region, two adjacent ones, or a stretch of the road."""
    regions, kind = list(REGIONS.values()), rng.random()
    first = rng.randrange(len(regions))
    if kind < 0.36:
        return regions[first]
    if kind < 0.46:
        return regions[first] + regions[first - 1]
    start, length = rng.randrange(len(VILLAGES)), rng.choice([1, 1, 2, 2, 3, 3, 4, 5])
    stretch = (VILLAGES * 2)[start : start + length]
    return stretch + [LATER] * (EARLIER in stretch) + [EARLIER] * (LATER in stretch)


def villages(rng: random.Random) -> list[list[str]]:
    columns = []
    for name in CONCEPTS + FEATURES:
        states = new_words(4, rng) if name in CONCEPTS else ["0", "1"]
        column = dict.fromkeys(VILLAGES, states[0])
        for innovation in states[1:]:
            column.update(dict.fromkeys(area(rng), innovation))
        if rng.random() < 0.25:  # the later survey finds forms from the port
            column[LATER] = column["波瀬戸"]
        columns.append([name] + ["" if rng.random() < 0.025 else column[v] for v in VILLAGES])
    return [list(row) for row in zip(["village", *VILLAGES], *columns, strict=True)]


def pronunciations(rng: random.Random) -> list[list[str]]:
    """Each sound change spreads over one area, where it reaches most of the words."""
    forms = [word.replace("g", "ɡ") for word in new_words(len(CONCEPTS), rng)]
    spoken = dict.fromkeys(VILLAGES, forms)
    for change in SOUND_CHANGES:
        old, new = change.split(">")
        for village in dict.fromkeys(area(rng)):
            spoken[village] = [
                form.replace(old, new) if rng.random() < 0.8 else form for form in spoken[village]
            ]
    return [["village", *CONCEPTS], *([village, *spoken[village]] for village in VILLAGES)]


def cognates(rng: random.Random) -> list[list[str]]:
    rows = [["language", "concept", "form", "cognate"]]
    for concept in MEANINGS:
        classes = {language: [0] for language in LANGUAGES}
        heirs = [*sorted(CLADES, key=len, reverse=True), *([name] for name in LANGUAGES)]
        for number, clade in enumerate(heirs, 1):
            if rng.random() < (0.2 if len(clade) > 1 else 0.08):
                classes.update({language: [number] for language in clade})
        if rng.random() < 0.3:  # Brisk borrows from Calla, and sometimes keeps its own word too
            kept = classes["Brisk"] if rng.random() < 0.3 else []
            classes["Brisk"] = sorted({*kept, *classes["Calla"]})
        forms = new_words(len(heirs) + 1, rng)
        for language, numbers in classes.items():
            if rng.random() > 0.03:
                rows += [[language, concept, forms[n], str(n + 1)] for n in numbers]
    return rows


def snps(rng: random.Random) -> list[list[str]]:
    """A VCF. Allele frequencies drift along a tree, and the sample Dune7 is poorly covered."""

    def drifted(share: float, size: float = 7) -> float:
        return rng.betavariate(0.01 + size * share, 0.01 + size * (1 - share))

    def call(snail: str, share: float) -> str:
        if rng.random() < (0.7 if snail == "Dune7" else 0.03):
            return "./."
        return "/".join(sorted(str(int(rng.random() < share)) for _ in range(2)))

    headings = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", *SNAILS]
    rows = [["##fileformat=VCFv4.2"], headings]
    for site in range(1, 301):
        ancestor = rng.uniform(0.2, 0.8)
        upland, lowland = drifted(ancestor, 3), drifted(ancestor, 3)
        shares = {name: drifted(upland, 3) for name in ("Ridge", "Forest")}
        shares |= {name: drifted(lowland, 3) for name in ("Marsh", "Dune")}
        shares["Ford"] = drifted((shares["Ridge"] + shares["Marsh"]) / 2)
        calls = (call(snail, shares[name]) for snail, name in SNAILS.items())
        rows.append(["1", str(1000 * site), ".", *rng.sample("ACGT", 2), *"...", "GT", *calls])
    return rows


def mutated(sequence: str, count: int, rng: random.Random) -> str:
    bases = list(sequence)
    for site in rng.sample(range(len(bases)), count):
        bases[site] = rng.choice("ACGT".replace(bases[site], ""))
    return "".join(bases)


def mitochondria(rng: random.Random) -> dict[str, str]:
    """Two lineages, each with a common haplotype and its rare descendants. Ford has both."""
    upland = "".join(rng.choices("ACGT", k=300))
    forest, lowland = mutated(upland, 2, rng), mutated(upland, 11, rng)
    dune = mutated(lowland, 2, rng)
    pools = {"Ridge": [upland], "Forest": [upland, forest], "Ford": [upland, lowland]}
    pools |= {"Marsh": [lowland], "Dune": [lowland, dune, dune]}
    changes = [0, 0, 0, 0, 0, 1, 1, 2]
    return {
        snail: mutated(rng.choice(pools[name]), rng.choice(changes), rng)
        for snail, name in SNAILS.items()
    }


def isolates(rng: random.Random) -> list[list[str]]:
    """Allele profiles with a source for each. The patients have their strain from one farm."""
    newest = [1] * 80

    def descendant(profile: list[int], changes: int) -> list[int]:
        profile = profile.copy()
        for locus in rng.sample(range(len(profile)), changes):
            profile[locus] = newest[locus] = newest[locus] + 1
        return profile

    farms = {f"farm {letter}": descendant([1] * 80, 10) for letter in "ABC"}
    founders = farms | {"patient": descendant(farms["farm B"], 2)}
    rows = [["#Name", "source", *(f"locus{number}" for number in range(1, 81))]]
    for source, founder in founders.items():
        for number in range(1, 9 if source == "patient" else 6):
            profile = descendant(
                founder, rng.choice([0, 0, 1] if source == "patient" else [0, 2, 3])
            )
            rows.append([f"{source.split()[-1][0].upper()}{number}", source, *map(str, profile)])
    return rows


def recombinant_gene(rng: random.Random) -> dict[str, str]:
    """Three clades of a gene. After site 600, two strains of A have the sequence of B."""
    root, strains = "".join(rng.choices("ACGT", k=1200)), {}
    for clade in "ABC":
        founder = mutated(root, 45, rng)
        strains |= {f"{clade}{number}": mutated(founder, 5, rng) for number in range(1, 5)}
    return strains | {name: strains[name][:600] + strains["B1"][600:] for name in ("A3", "A4")}


def newick(node: Any, names: dict[str, str], rng: random.Random, *, support: bool) -> str:
    """The tree on the species in `names`, with random lengths."""
    if isinstance(node, str):
        return f"{names[node]}:{rng.uniform(0.01, 0.03):.3f}" if node in names else ""
    parts = [part for child in node if (part := newick(child, names, rng, support=support))]
    if len(parts) < 2:
        return "".join(parts)
    label = rng.choice([45, 80, 95, 100, 100, 100, 100, 100]) if support else ""
    return f"({','.join(parts)}){label}:{rng.uniform(0.005, 0.02):.3f}"


def gene_trees(rng: random.Random) -> list[str]:
    lines = []
    for _ in range(40):
        names = {species: species for species in SPECIES if rng.random() < 0.85}
        tree = newick(HISTORIES[rng.random() < 0.4], names, rng, support=True)
        lines.append(tree.rpartition(")")[0] + ");")
    return lines


def mrbayes_run(samples: int, rng: random.Random) -> list[str]:
    """A chain, without the line that closes it. Its first trees are still random."""
    numbers = {species: str(number) for number, species in enumerate(SPECIES, 1)}
    table = ",\n".join(f"      {number} {species}" for species, number in numbers.items())
    lines = ["#NEXUS", "begin trees;", "   translate", f"{table};"]
    for sample in range(samples):
        shuffled = dict(zip(rng.sample(SPECIES, len(SPECIES)), numbers.values(), strict=True))
        names = shuffled if sample < 6 else numbers
        tree = newick(HISTORIES[rng.random() < 0.15], names, rng, support=False)
        lines.append(f"   tree gen.{1000 * sample} = [&U] {tree.rpartition(':')[0]};")
    return lines


def write_genetics() -> None:
    def write_lines(name: str, lines: Iterable[str]) -> None:
        (FOLDER / "genetics" / name).write_bytes("".join(f"{line}\n" for line in lines).encode())

    def write_fasta(name: str, sequences: dict[str, str]) -> None:
        write_lines(name, (f">{label}\n{bases}" for label, bases in sequences.items()))

    write_lines("snails.vcf", map("\t".join, snps(random.Random(1))))
    write_lines("populations.tsv", map("\t".join, [("sample", "population"), *SNAILS.items()]))
    write_fasta("coi.fasta", mitochondria(random.Random(1)))
    write_lines("isolates.tsv", map("\t".join, isolates(random.Random(1))))
    write_fasta("toxin.fasta", recombinant_gene(random.Random(1)))
    write_lines("genes.tre", gene_trees(random.Random(1)))
    write_lines("run1.t", [*mrbayes_run(40, random.Random(1)), "end;"])
    write_lines("run2.t", mrbayes_run(28, random.Random(2)))


def write(name: str, rows: Iterable[Sequence[str]]) -> None:
    with (FOLDER / name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def main() -> None:
    write("villages.csv", villages(random.Random(3)))
    regions = [(village, region) for region, members in REGIONS.items() for village in members]
    write("regions.csv", [("taxon", "group"), *regions])
    write("pronunciations.csv", pronunciations(random.Random(1)))
    write("cognates.csv", cognates(random.Random(1)))
    (FOLDER / "expert.nwk").write_bytes(EXPERT_TREE.encode())
    write_genetics()


if __name__ == "__main__":
    main()
