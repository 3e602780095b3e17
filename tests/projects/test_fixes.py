def fix(caller, error, fixed_code):
    return caller.post("fixes/", {"error": error, "original_code": "broken", "fixed_code": fixed_code})


def match(caller, error):
    return caller.post("fixes/match/", {"error": error})["match"]


def report(caller, row, worked, path="fixes", **fields):
    return caller.post(f"{path}/{row['id']}/reports/", {"worked": worked, **fields})


def test_an_exact_match_is_preferred_among_many_of_the_same_wording(reviewer):
    names = ["df", "wt", *(f"v{number}" for number in range(60))]
    errors = [{"error": f"Error: object '{name}' not found", "original_code": "", "fixed_code": name} for name in names]
    reviewer.post("fixes/", errors)
    found = [
        match(reviewer, f"Error{call}: object '{name}' not found")
        for call, name in [("", "df"), (" in f() ", "wt"), ("", "zz")]
    ]
    assert [each["fixed_code"] for each in found[:2]] == ["df", "wt"]
    assert [each["confidence"] for each in found] == [1, 0.95, 0.7]


def test_no_fix_is_better_than_a_wrong_one(reviewer):
    fix(reviewer, "HTTP Error 401: Unauthorized", "log_in()")
    assert match(reviewer, "HTTP Error 503: Service Unavailable") is None
    reviewer.post("fixes/match/", {"error": ""}, expect=400)


def test_a_fix_is_offered_only_while_approved(agent, reviewer):
    proposed = fix(agent, "KeyError: 'a'", "get('a')")
    assert agent.post("fixes/match/", {"error": "KeyError: 'b'"}) == {"match": None, "awaiting_review": 1}
    reviewer.decide(proposed)
    assert match(agent, "KeyError: 'b'")["id"] == proposed["id"]
    assert "confidence 0.70" in reviewer.send("playground/fix/", {"error": "KeyError: 'b'"})
    reviewer.post(f"fixes/{proposed['id']}/revoke/")
    assert agent.post("fixes/match/", {"error": "KeyError: 'a'"}) == {"match": None, "awaiting_review": 0}


def test_reports_move_the_ranking(agent, reviewer):
    older, newer = fix(reviewer, "KeyError: 'a'", "one"), fix(reviewer, "KeyError: 'a'", "two")
    assert match(agent, "KeyError: 'a'")["id"] == newer["id"]
    report(agent, older, True)
    assert match(agent, "KeyError: 'a'")["id"] == older["id"]
    reviewer.post("snippets/", [{"code": f"sort_rows(table, {number})"} for number in (1, 2)])
    first, second = agent.get("search/", q="sort rows", kind="snippet")["results"]
    report(agent, first, False, "snippets")
    assert agent.get("search/", q="sort rows", kind="snippet")["results"][0]["id"] == second["id"]


def test_repeated_failures_ask_for_review_without_withdrawing_it(agent, reviewer):
    stored = fix(reviewer, "KeyError: 'a'", "get('a')")
    statuses = [
        report(agent, stored, worked, comment="Still fails.")["review_status"]
        for worked in [False, False, True, *[False] * 4]
    ]
    assert statuses == ["approved"] * 5 + ["pending"] * 2
    assert match(agent, "KeyError: 'a'")["status"] == "approved"
    assert agent.actions(stored).count("chunk.flagged") == 1
    assert "Still fails." in reviewer.page("queue/")
    assert reviewer.decide(stored, expect=201)["status"] == "approved"
    assert report(agent, stored, False)["review_status"] == "approved"
    assert reviewer.post(f"chunks/{stored['chunk']}/undo/")["status"] == "pending"


def test_failures_question_the_served_text_and_not_a_rejected_change(agent, reviewer):
    stored = fix(reviewer, "KeyError: 'a'", "served")
    reviewer.decide(agent.patch(f"fixes/{stored['id']}/", {"fixed_code": "worse"}), "reject")
    for _ in range(3):
        report(agent, stored, False)
    chunk = reviewer.post("chunks/next/")
    assert chunk["content"]["fixed_code"] == "served"
    reviewer.decide(chunk, final_code="better")
    assert agent.get(f"fixes/{stored['id']}/").items() >= {"fixed_code": "better", "failed": 0}.items()
