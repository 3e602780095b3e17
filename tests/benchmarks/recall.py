"""How well the right conversation turn, snippet and fix are found, beside mem0."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean

from tests.benchmarks import mem0
from tests.benchmarks.measure import Site, batches, report


def run(options):
    with Site(options.folder / "home") as site:
        site.start()
        if options.data:
            conversations(site, options)
            snippets(site, options)
        else:
            report("Conversations and snippets", "skipped: they need --data")
        fixes(site, options)


def locomo(folder):
    """For each conversation, its messages and its questions with the positions of their evidence."""
    for sample in json.loads(next(folder.glob("locomo/locomo*.json")).read_bytes()):
        talk, messages, positions = sample["conversation"], [], {}
        for session in sorted((key for key in talk if re.fullmatch(r"session_\d+", key)), key=lambda key: int(key[8:])):
            moment = datetime.strptime(talk[f"{session}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
            for turn in talk[session]:
                caption = f" [image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
                positions[turn["dia_id"]] = len(messages)
                said = {"speaker": turn["speaker"], "content": turn["text"] + caption, "created_at": moment.isoformat()}
                messages.append({"conversation": "talk", "role": "user", **said})
        questions = []
        for question in (each for each in sample["qa"] if each["category"] != 5):
            named = re.findall(r"D\d+:\d+", " ".join(question["evidence"]))
            if evidence := {positions[name] for name in named if name in positions}:
                questions.append((question["question"], evidence))
        yield messages, questions


def ranked_by_site(api, path, kind, items, queries):
    ids = [row["id"] for batch in batches(items) for row in api.post(path, batch)]
    positions = {pk: position for position, pk in enumerate(ids)}
    return [[positions[hit["id"]] for hit in api.get("search/", q=query, kind=kind)["results"]] for query in queries]


def ranked_by_mem0(options, collections):
    for result in mem0.run(options, "rank", collections=collections):
        yield [[position for position, _ in hits] for collection in result for hits in collection]


def conversations(site, options):
    ours, collections, evidence = [], [], []
    for number, (messages, questions) in enumerate(locomo(options.data)):
        queries = [text for text, _ in questions]
        evidence += [turns for _, turns in questions]
        ours += ranked_by_site(site.project(f"talk-{number}")[0], "messages/", "message", messages, queries)
        dates = [f"{datetime.fromisoformat(each['created_at']):%d %B %Y}" for each in messages]
        texts = [f"{each['speaker']}: {each['content']} ({day})" for each, day in zip(messages, dates, strict=True)]
        collections.append((texts, queries))

    def recall(ranked):
        return mean(len(turns & set(found)) / len(turns) for turns, found in zip(evidence, ranked, strict=True))

    peer = max(map(recall, ranked_by_mem0(options, collections)), default=None)
    report(f"Conversation recall@10, {len(evidence)} questions", recall(ours), peer, target="0.80")


def snippets(site, options):
    numbers = json.loads((options.data / "cosqa/code_idx_map.txt").read_bytes())
    questions = json.loads(next(options.data.glob("cosqa/cosqa-retrieval-*.json")).read_bytes())
    codes, queries = sorted(numbers, key=numbers.get), [question["doc"] for question in questions]
    ours = ranked_by_site(site.project("code")[0], "snippets/", "snippet", [{"code": code} for code in codes], queries)

    def mrr(ranked):
        pairs = zip((question["retrieval_idx"] for question in questions), ranked, strict=True)
        return mean(1 / (found.index(answer) + 1) if answer in found else 0 for answer, found in pairs)

    peer = max(map(mrr, ranked_by_mem0(options, [(codes, queries)])), default=None)
    report(f"Snippet search MRR@10, {len(queries)} queries", mrr(ours), peer, target="0.55")


def fixes(site, options):
    samples = json.loads((Path(__file__).parents[1] / "data/errors.json").read_bytes())
    stored, expected = samples["stored"], [query["expect"] for query in samples["queries"]]
    queries = [query["error"] for query in samples["queries"]]
    api = site.project("fixes")[0]
    api.post("fixes/", [{"error": row["error"], "original_code": "", "fixed_code": row["cause"]} for row in stored])

    def judged(offered):
        pairs = list(zip(offered, expected, strict=True))
        return mean(given == right for given, right in pairs), sum(given not in (right, None) for given, right in pairs)

    right, wrong = judged(
        (api.post("fixes/match/", {"error": error})["match"] or {}).get("fixed_code") for error in queries
    )
    # mem0 always answers, so it gets whichever threshold suits these very queries best.
    attempts = [
        judged(stored[hits[0][0]]["cause"] if hits[0][1] >= threshold else None for hits in result)
        for [result] in mem0.run(options, "rank", collections=[([row["error"] for row in stored], queries)])
        for threshold in {hits[0][1] for hits in result}
    ]
    peer_right, peer_wrong = max(attempts, default=(None, ""))
    report(f"Fix look-up, right or rightly none, {len(queries)} queries", float(right), peer_right, target="0.95")
    report("Fix look-up, wrong fixes offered", str(wrong), str(peer_wrong), target="at most 2")
