"""Simulate the tutorials' tables: python -m tools.make_tutorial_data

Villages, languages and word forms are invented. Innovations are inherited within a region or a
branch, and a few are borrowed across the boundaries.
"""

import csv
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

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


if __name__ == "__main__":
    main()
