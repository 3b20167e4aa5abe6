import pytest

import fairlib as fl


@pytest.mark.parametrize(("media", "width"), [("screen", 320), ("print", 680)])
def test_no_table_of_the_report_is_cut_off(browser, tmp_path, X, y, media, width):
    table = X.rename(columns={"income": "income_of_the_household_in_the_last_tax_year"})
    interview = fl.Interview.scorecard(table, y, scores=X.income.rank(pct=True).to_numpy(), folder=None)
    interview.simulate(fl.SimulatedAuditor(fl.RankDistance(table, ["age"])))
    fl.write_report(interview, tmp_path / "report.html", groups="town")
    with browser.new_page(viewport={"width": width, "height": 700}) as page:
        page.emulate_media(media=media)
        page.goto((tmp_path / "report.html").as_uri())
        edges = page.locator("td, th, figure").evaluate_all(
            "all => all.map(e => e.getBoundingClientRect().right)"
        )
    assert len(edges) > 100 and max(edges) <= width
