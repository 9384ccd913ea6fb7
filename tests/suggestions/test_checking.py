def doubted(study, state):
    found = study.manager.get(f"{study.path}/rounds/{study.round}/doubts", state=state)
    return [case["words"] for case in found["cases"]]


def test_confident_predictions_are_set_against_what_the_team_agreed(study, predicted):
    colleague = study.join("Colleague")
    text = study.add("Aa bb cc dd ee ff gg hh ii")
    study.manager.label(study.assignment(study.manager), "---mm-.xm")
    colleague.label(study.assignment(colleague), "---mmm.xm")
    path = f"{study.path}/rounds/{study.round}"
    assert study.manager.request("GET", f"{path}/doubts").status_code == 404
    study.close()
    assert "has not read 9 " in study.manager.get(f"{path}/doubts")["note"]
    predicted(0.8, 0.99, 0.6, 0.03, 0.3, 0.9, 0.9, 0.9, 0.0)
    assert (doubted(study, "missed"), doubted(study, "over_marked")) == (["bb", "Aa"], ["ii", "dd"])
    unit = {"spans": [[3, 5]], "record": {"lemma": "bb", "pos": "NOUN", "relation": "none"}}
    study.manager.post(
        f"{path}/decisions", rulings=[{"document": text, "start": 3, "units": [unit]}]
    )
    assert doubted(study, "missed") == ["Aa"]


def test_uptake_counts_only_what_was_judged_with_a_suggestion_in_view(study, predicted):
    study.add("Aa bb cc dd ee ff gg hh")
    predicted(*[0.5] * 8)
    assignment = study.assignment(study.manager)
    study.manager.post(f"assignments/{assignment}/suggestions")
    shown = ["indirect", "indirect", "indirect", "flag", "indirect", "none", "none"]
    details = {place: {"suggested": label} for place, label in enumerate(shown)}
    details[1]["manner"] = "bulk"
    study.manager.label(assignment, "mbd-xm-m", details)
    assert study.manager.get(f"{study.path}/rounds/{study.round}/uptake") == [
        {"annotator": study.manager.name, "accepted": 2, "accepted_in_bulk": 1, "changed": 1}
        | {"rejected": 2, "added": 1, "left_alone": 1}
    ]
