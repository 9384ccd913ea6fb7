import csv
import io

import pytest
from scipy.stats import chi2_contingency


@pytest.fixture
def labelled(study):
    domains = {"source_domain": "MOTION", "target_domain": "TIME"}
    for name, text, labels, details in (
        ("news", "Time flies. Days fly. Um, unseen.", "-m-bx.", {1: domains, 3: domains}),
        ("fiction", "Birds fly like darts. =SUM rose.", "--fd--", {5: {"pos": "ADJ"}}),
    ):
        document = study.add(text, name)
        study.manager.put(f"{study.path}/texts/{document}", name=name, metadata={"genre": name})
        study.manager.label(study.assignment(study.manager, document), labels, details)
    return study


def test_densities_tests_lemmas_and_domains(labelled):
    labelled.manager.post(f"{labelled.path}/domains/rename", name="MOTION", new_name="MOVEMENT")
    (profile,) = labelled.manager.get(f"{labelled.path}/findings")["profiles"]
    assert (profile["density"]["count"], profile["density"]["units"]) == (3, 10)
    assert [kind["density"]["count"] for kind in profile["kinds"]] == [2, 1, 0, 1, 1]
    by = {grouping["by"]: grouping for grouping in profile["groupings"]}
    assert {g["name"]: g["density"]["units"] for g in by["genre"]["groups"]} == {
        "fiction": 6,
        "news": 4,
    }
    expected = chi2_contingency([[1, 5], [2, 2]], correction=False)
    test = by["genre"]["association"]
    assert (test["chi_square"], test["p"]) == pytest.approx((expected.statistic, expected.pvalue))
    assert test["residuals"] == pytest.approx([-(expected.statistic**0.5), expected.statistic**0.5])
    assert "adjective" in [group["name"] for group in by["Word class"]["groups"]]
    assert profile["lemmas"][0] == {"lemma": "fly", "word_class": "verb", "mrw": 2, "uses": 3}
    assert profile["domains"] == [{"source": "MOVEMENT", "target": "TIME", "count": 2}]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({}, ["flies", "fly", "darts"]),
        ({"lemma": "Fly", "label": "none"}, ["fly"]),
        ({"label": "flag"}, ["like"]),
        ({"label": "borderline"}, ["fly"]),
        ({"domain": "time"}, ["flies", "fly"]),
        ({"key": "genre", "value": "fiction"}, ["darts"]),
        ({"annotator": "Nobody"}, []),
    ],
)
def test_the_concordance(labelled, query, words):
    found = labelled.manager.get(f"{labelled.path}/uses", **query)
    assert [use["words"] for use in found["uses"]] == words


def test_a_formula_stays_text_in_the_download(labelled):
    query = {"kind": "csv", "label": "any"}
    response = labelled.manager.request("GET", f"{labelled.path}/uses/download", params=query)
    rows = list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert len(rows) == 12
    assert any("=SUM" in cell for row in rows for cell in row)
    assert not any(cell.startswith("=") for row in rows for cell in row)
