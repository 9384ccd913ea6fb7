"""The busy routes take a fixed number of queries, however much a project holds."""

import pytest

RECORD = {"relation": "indirect", "basic": {"gloss": "a meaning"}}


@pytest.fixture(params=[1, 8])
def assignment(request, study):
    for number in range(request.param):
        study.join(f"Annotator {number}")
        study.add("Word word word. " * (number + 1), f"Text {number}")
        study.manager.label(study.assignment(study.manager), "m-." * (number + 1))
    study.manager.put(f"{study.path}/rounds/{study.round}", name="First", suggestions=True)
    return study.assignment(study.manager)


def test_saving(study, assignment, django_assert_num_queries):
    with django_assert_num_queries(11):
        assert study.manager.write(assignment, ([(10, 14)], RECORD))["outcome"] == "saved"


def test_reading(study, assignment, django_assert_num_queries):
    own, manager = f"assignments/{assignment}", study.manager
    for count, call in (
        (6, lambda: manager.get(own)),
        (6, lambda: manager.post(f"{own}/entries", words=[["word", "NOUN"], ["go", "VERB"]])),
        (9, lambda: manager.get(f"{own}/concordance", lemma="word")),
        (8, lambda: manager.post(f"{own}/suggestions")),
        (4, lambda: manager.get(f"{study.path}/texts")),
        (4, lambda: manager.get(f"{study.path}/assignments")),
    ):
        with django_assert_num_queries(count):
            call()
