from django.utils.html import escape

from memory_site.lib.budget import count_tokens


def episode(content, learner="mira", **fields):
    return {"learner": learner, "type": "insight", "content": content, **fields}


def context(caller, **body):
    return caller.post("learner-context/", {"learner": "mira"} | body)


def test_an_important_episode_is_in_the_text_and_a_huge_summary_is_within_budget(agent):
    agent.post("episodes/", [episode("The big one.", importance=1), *(episode(f"Small {n}.") for n in range(40))])
    agent.post("sessions/", {"learner": "mira", "session_id": "s", "narrative_summary": "word " * 20_000})
    answer = context(agent, max_tokens=300)
    assert "The big one." in answer["text"] and "word word" in answer["text"]
    assert answer["tokens"] == count_tokens(answer["text"]) <= 300
    counts = {row["content"]: row["retrieval_count"] for row in agent.list("episodes/")}
    assert {text for text, count in counts.items() if count} == {row["content"] for row in answer["episodes"]}


def test_no_learning_style_is_claimed_until_one_is_stated(agent):
    agent.post("preferences/", {"learner": "mira"})
    assert (context(agent)["text"], context(agent, learner="nobody")["text"]) == ("", "")
    agent.post("preferences/", {"learner": "mira", "prefers_examples_first": True})
    assert context(agent)["text"] == "## History: how they learn\n[stated]\n> Prefers examples before the idea\n"


def test_relevance_importance_and_recency_each_count(agent):
    agent.post(
        "episodes/",
        [
            episode("Added the denominators of two fractions.", importance=0.3),
            episode("Enjoyed the lesson on volcanoes.", importance=0.6),
            episode("Enjoyed the lesson on rivers.", importance=0.6, timestamp="2020-01-01"),
        ],
    )

    def order(**body):
        return [row["content"].split()[-1] for row in context(agent, **body)["episodes"]]

    assert order() == ["volcanoes.", "fractions.", "rivers."]
    assert order(query="adding halves and thirds")[0] == "fractions."


def test_episodes_are_searched_by_meaning_within_one_learner(agent, reviewer):
    mine, _, _ = agent.post(
        "episodes/",
        [episode("Was nervous about the exam."), episode("Likes maps."), episode("Anxious before tests.", "teo")],
    )

    def found(q):
        return [row["content"] for row in agent.get("episodes/search/", learner="mira", q=q)["results"]]

    assert found("test anxiety") == ["Was nervous about the exam."]
    assert agent.found("exam", kind="note,message") == []
    reviewer.patch(f"episodes/{mine['id']}/", {"content": "Plays the violin."})
    assert found("musical instrument")[0] == "Plays the violin."
    reviewer.delete(f"episodes/{mine['id']}/")
    assert "Plays the violin." not in found("violin")


def test_the_page_and_the_command_show_the_tutors_text_without_counting_a_retrieval(agent, reviewer, command):
    agent.post("episodes/", episode("Saw <why>."))
    agent.post("threads/", {"learner": "mira", "topic": "t", "question": "Why?"})
    page = reviewer.page(f"learners/{agent.list('learners/')[0]['id']}/context/", q="why")
    printed = command("learner_context", "fleet", "mira", "--query", "why")
    assert agent.list("episodes/")[0]["retrieval_count"] == 0
    assert context(agent, query="why")["text"] == printed and escape(printed) in page
