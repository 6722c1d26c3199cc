"""report.html in a real browser."""

import csv

import pytest

import nexusnet
from tests.browser import browser, open_page  # noqa: F401 - fixtures
from tests.paths import REFERENCE

SCRIPT = "<script>alert`1`</script><img src=x onerror=alert`2`>"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    saved = nexusnet.read(REFERENCE / "nnet_05.nex")
    data = saved.to_bytes().replace(saved.taxa[0].encode(), SCRIPT.encode())
    files = {
        "a/fine.nex": data.replace(saved.taxa[4].encode(), "Łódź_Nord".encode()),
        "b/edited & #1.nex": data.replace(b"=NeighborNet", b"=SplitDecomposition"),
        "b/empty.nex": b"",
    }
    for name, content in files.items():
        (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "in" / name).write_bytes(content)
    nexusnet.rerun(folder / "in", folder / "out", figures=True, jobs=1)
    return folder / "out/report.html"


def shown(page):
    return page.locator("article:visible .status").all_text_contents(), page.inner_text("#count")


def test_problems_come_first_and_a_total_shows_its_files(report, open_page):  # noqa: F811
    page = open_page(report)
    assert page.inner_text("h1") == "2 of 3 files need a look"
    assert shown(page) == (["failed", "differs in SPLITS", "reproduced"], "3 of 3 files")
    page.get_by_role("link", name="1 differs").click()
    page.wait_for_selector("article[hidden]", state="attached")
    assert shown(page) == (["differs in SPLITS"], "1 of 3 files")


def test_a_phone_shows_the_files_of_a_total_and_needs_no_sideways_scrolling(report, open_page):  # noqa: F811
    page = open_page(report)
    page.set_viewport_size({"width": 360, "height": 500})
    page.click("text=By folder")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("link", name="1 differs").click()
    page.wait_for_selector("article[hidden]", state="attached")
    assert page.locator("article:visible").bounding_box()["y"] < 400


def test_search_finds_any_taxon_however_it_is_typed_and_survives_back(report, open_page):  # noqa: F811
    page = open_page(report)
    page.fill("#search", "  ＬＯＤＺ  nord ")
    assert shown(page) == (["reproduced"], "1 of 3 files")
    page.goto((report.parent / "a/fine.nex.svg").as_uri())
    page.go_back()
    assert shown(page) == (["reproduced"], "1 of 3 files")
    assert "Łódź_Nord" in page.inner_text("article:visible h3")


def test_labels_stay_text_and_figures_stand_side_by_side(report, open_page):  # noqa: F811
    page = open_page(report)
    card = page.locator("article").nth(1)
    assert SCRIPT in card.text_content()
    assert page.locator("script").count() == 1
    assert card.locator("a").get_attribute("href") == "./b/edited%20%26%20%231.nex"
    card.scroll_into_view_if_needed()
    page.wait_for_function("[...document.images].slice(0, 2).every(i => i.naturalWidth > 0)")
    stored, regenerated = (image.bounding_box() for image in card.locator("img").all())
    assert stored["y"] == regenerated["y"]
    assert stored["x"] + stored["width"] <= regenerated["x"]
    card.locator("button").first.click()
    assert page.locator("dialog img").first.bounding_box()["height"] > stored["height"]


def test_the_spreadsheet_holds_the_same_files_in_the_same_order(report):
    with report.with_suffix(".csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["path"], row["status"], row["regenerated"]) for row in csv.DictReader(file)]
    assert rows[:2] == [("b/empty.nex", "failed", ""), ("b/edited & #1.nex", "differs", "changed")]
