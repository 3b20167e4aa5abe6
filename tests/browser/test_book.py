"""The built book, on a phone, on a desktop and on paper."""

import re
import subprocess

import pytest
from bs4 import BeautifulSoup
from places import ROOT

# What is wider than the page must be in a box that scrolls, and none of it may lie left of the box's start.
CLIPPED = """() => [...document.querySelectorAll('article mjx-math, article table')].filter(part => {
    const pieces = [part, ...part.querySelectorAll('mjx-mtd, mjx-mi, mjx-mtext')];
    const edges = pieces.map(piece => piece.getBoundingClientRect()).filter(edge => edge.width);
    const left = Math.min(...edges.map(edge => edge.left));
    const right = Math.max(...edges.map(edge => edge.right));
    let box = part;
    const scrolls = each => /auto|scroll/.test(getComputedStyle(each).overflowX);
    while (box.tagName != 'ARTICLE' && !scrolls(box)) box = box.parentElement;
    const frame = box.getBoundingClientRect();
    const reach = box.tagName == 'ARTICLE' ? innerWidth : frame.left + box.scrollWidth;
    return left < frame.left - 2 || right > reach + 2 || frame.right > innerWidth + 2;
}).map(part => part.parentElement.textContent.slice(0, 80))"""
TOUCHING = """() => [...document.querySelectorAll('.cell_output td')].filter(cell =>
    cell.scrollWidth > cell.clientWidth + 1).map(cell => cell.textContent)"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    build = tmp_path_factory.mktemp("build")
    subprocess.run(["make", "book", f"BUILD={build}"], cwd=ROOT, check=True, capture_output=True)
    return build / "book"


@pytest.fixture(scope="module")
def phone(browser, book):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.route(lambda address: not address.startswith("file:"), lambda route: route.abort())
    yield page
    page.close()


@pytest.mark.parametrize("chapter", sorted(path.stem for path in ROOT.glob("notebooks/*_*.ipynb")))
def test_no_formula_or_table_is_clipped(phone, book, chapter):
    phone.goto((book / f"notebooks/{chapter}.html").as_uri())
    phone.evaluate("document.querySelectorAll('article details').forEach(fold => fold.open = true)")
    if phone.locator("article .math").count():
        phone.wait_for_function(
            "[...document.querySelectorAll('article .math')].every(m => m.querySelector('mjx-container'))"
        )
    assert phone.evaluate(CLIPPED) == phone.evaluate(TOUCHING) == []
    assert not phone.locator("mjx-merror").count() and "$" not in "".join(
        phone.locator("article p").all_inner_texts()
    )


def test_no_page_scrolls_sideways_on_a_phone(phone, book):
    def overflows(path):
        phone.goto(path.as_uri())
        parts = phone.locator("html, article")
        return parts.evaluate_all("all => all.some(part => part.scrollWidth > part.clientWidth + 1)")

    pages = [*book.glob("*.html"), *book.glob("docs/*.html")]
    assert len(pages) > 12 and [path.name for path in pages if overflows(path)] == []


def test_no_sentence_of_the_api_reference_is_taken_for_a_type(phone, book):
    phone.goto((book / "api.html").as_uri())
    assert phone.locator("dl.py.property").count() > 20
    assert phone.locator("dl.py.property > dd dt").filter(has_text=re.compile("^Type")).count() == 0


def test_a_desktop_has_one_fold_an_exercise_and_no_scrollbar_in_a_sentence(browser, book):
    with browser.new_page(viewport={"width": 1400, "height": 900}) as page:
        page.goto((book / "notebooks/04_online_fair_batch.html").as_uri())
        formulas = page.locator("span.math mjx-container")
        formulas.first.wait_for()
        assert set(formulas.evaluate_all("all => all.map(m => getComputedStyle(m).overflowX)")) == {"visible"}
        text = page.locator("article").text_content()
    assert text.count("Show the solution") == 3 and "def solution(d)" in text and "is empty" in text
    assert not re.search("Not yet|@self_check|check_is_fair", text)


def test_the_theorem_sheet_prints_in_black_on_a_few_pages_and_without_code(browser, book):
    with browser.new_page(color_scheme="dark") as page:
        page.goto((book / "notebooks/C_theorem_sheet.html").as_uri())
        page.locator("mjx-container").first.wait_for()
        page.emulate_media(media="print")
        words = page.locator("article :is(h2, p, td):visible")
        assert set(words.evaluate_all("all => all.map(e => getComputedStyle(e).color)")) == {"rgb(0, 0, 0)"}
        assert page.locator(".cell_input").count() and not page.locator(".cell_input:visible").count()
        assert 2 < len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 7


def test_the_api_reference_keeps_underscores_and_shows_no_raw_type(book):
    page = BeautifulSoup((book / "api.html").read_bytes(), "html.parser")
    fields = [field.get_text() for field in page.select("dl.field-list dd p")]
    assert {"policy_", "history_", "game_", "hypotheses_"} <= {field.split()[0] for field in fields}
    assert [field for field in fields if re.match(r"\w+ \(", field) and ") –" in field] == []


def test_every_picture_has_words_and_the_plumbing_is_folded(book):
    n_pictures = 0
    for path in book.glob("notebooks/*.html"):
        article = BeautifulSoup(path.read_bytes(), "html.parser").article
        for picture in article.select("img"):
            assert len(picture["alt"].split()) > 3 and (path.parent / picture["src"]).exists()
            n_pictures += 1
        unfolded = [
            code.get_text() for code in article.select(".cell_input") if not code.find_parent("details")
        ]
        assert not re.findall(r"(?m)^import |plots\.show", "\n".join(unfolded))
    assert n_pictures > 80


def test_without_the_site_a_screen_is_a_picture_and_a_way_to_run_it(phone, book):
    phone.goto((book / "notebooks/03_be_the_auditor.html").as_uri())
    assert phone.locator(".fl-live img").evaluate("picture => picture.naturalWidth") > 500
    assert phone.locator(".fl-live").get_by_role("link", name="Your own machine").is_visible()
    assert phone.get_by_role("heading", name="To read on").is_visible()
    phone.evaluate("document.querySelectorAll('article details').forEach(fold => fold.open = true)")
    assert phone.locator("details pre").evaluate_all(
        "all => all.every(c => c.scrollWidth <= c.clientWidth + 1)"
    )
