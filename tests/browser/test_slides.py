"""The lectures, in a hall with no network."""

import pytest

from fairlib.course.slides import LECTURES, read_lecture, write_slides

BADLY_FITTED = """() => Reveal.getSlides().filter((slide, i) => {
    Reveal.slide(i);
    const formulas = [...slide.querySelectorAll('mjx-container > svg')];
    const right = Math.max(...formulas.map(svg => svg.getBoundingClientRect().right));
    const squeezed = slide.querySelector('figure')?.clientHeight < 380;
    return squeezed || slide.scrollHeight > 700 || right > slide.getBoundingClientRect().right + 1;
}).map(slide => slide.textContent.slice(0, 80))"""


@pytest.mark.parametrize("lecture", LECTURES, ids=lambda path: path.stem)
def test_a_lecture_needs_nothing_but_its_file_and_each_slide_fits(browser, tmp_path, lecture):
    write_slides(tmp_path)
    address = (tmp_path / f"{lecture.stem}.html").as_uri()
    asked = []
    slides = read_lecture(lecture)
    with browser.new_context() as hall:
        hall.on("request", lambda request: asked.append(request.url))
        hall.route(lambda url: not url.startswith("file:"), lambda route: route.abort())
        page = hall.new_page()
        page.goto(address)
        page.locator("mjx-container").first.wait_for(state="attached")
        page.keyboard.press("ArrowRight")
        assert page.evaluate("Reveal.getIndices().h") == 1
        assert page.evaluate("Reveal.getTotalSlides()") == len(slides)
        number = page.locator(".slide-number").bounding_box()
        assert number["x"] + number["width"] < page.locator(".navigate-left").bounding_box()["x"]

        with page.expect_popup() as opened:
            page.keyboard.press("s")
        opened.value.locator(".speaker-controls-notes").get_by_text(slides[1].notes[:30]).wait_for()
        opened.value.close()

        assert page.evaluate(BADLY_FITTED) == []
        assert not page.locator("[data-mjx-error]").count()
        assert "$" not in page.locator(".slides").text_content()
    assert all(url.startswith(("data:", address)) for url in asked)
