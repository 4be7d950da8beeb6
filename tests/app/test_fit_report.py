import re
from dataclasses import replace

from stijl.reports.fitting import SHOWN_FEATURES, fit_report

from support.judge import invented_painter, invented_style


def test_the_report_is_one_page_that_shows_what_differs():
    page = fit_report(replace(invented_style(), name="<script>"), invented_painter())
    assert "<script>" not in page
    assert len(re.findall('src="data:image/png', page)) == page.count("src=") == 2
    assert page.count("<polyline") == 3 * SHOWN_FEATURES
    assert "Mean error of the date" in page


def test_a_style_without_a_judge_has_no_filtered_works():
    page = fit_report(replace(invented_style(), judge=None), invented_painter())
    assert "faux works are red" in page
    assert "width of the canvas to its height" in page
    assert "The judge" not in page
