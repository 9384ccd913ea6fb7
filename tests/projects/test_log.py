def test_the_log_says_who_changed_exported_and_deleted_what(study, mipvu, tmp_path):
    colleague, text = study.join("Colleague"), study.add("Time flies.")
    member = f"{study.path}/members/{study.member(colleague)}"
    study.manager.label(study.assignment(study.manager), "-m")
    study.manager.put(member, role="reader")
    assert colleague.request("GET", f"{study.path}/log").status_code == 403
    study.configure(require_senses=True)
    study.close()
    mipvu(
        "export", "--project", "Study", "--format", "csv", "--pseudonyms", "--out", tmp_path / "a"
    )
    study.manager.call("DELETE", f"{study.path}/texts/{text}")
    study.manager.call("DELETE", member)
    refused = study.manager.request("DELETE", f"{study.path}/members/{study.member(study.manager)}")
    assert refused.status_code == 400
    events = study.manager.get(f"{study.path}/log")["events"]
    assert [f"{e['who']} {e['action']} {e['about']}".strip() for e in reversed(events)] == [
        "Manager of Study made the project",
        "Manager of Study made an invitation for the role of annotator places: 1",
        "Colleague joined as annotator",
        "Manager of Study gave the role of reader to Colleague",
        "Manager of Study changed the settings require senses",
        "Manager of Study closed the round Round 1",
        "The command line exported csv, pseudonyms: True",
        "Manager of Study deleted the text Text",
        "Manager of Study removed Colleague",
    ]
