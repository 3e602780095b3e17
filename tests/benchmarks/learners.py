"""How well answers are predicted, and whether a long history slows anything down."""

import csv
from datetime import datetime

import numpy as np

from tests.benchmarks import texts
from tests.benchmarks.measure import Site, batches, median_ms, report, seconds


def run(options):
    with Site(options.folder / "home") as site:
        site.start()
        scale(site)
        if not options.data:
            report("Predictions", "skipped: they need --data")
            return
        tables = {"ASSISTments": assistments(site, options.data), "Flash cards": flash_cards(site, options.data)}
    print("\n| Predicted | " + " | ".join(f"{name}: right (answers)" for name in tables) + " |\n|---|---|---|")
    for band in range(5):
        cells = [outcomes[(chances * 5).astype(int) == band] for chances, outcomes in tables.values()]
        shown = [f"{cell.mean():.2f} ({len(cell):,})" if len(cell) else "" for cell in cells]
        print(f"| {band / 5:.1f} to {(band + 1) / 5:.1f} | {' | '.join(shown)} |")


def replay(api, attempts):
    return np.array([row["predicted"] for batch in batches(attempts) for row in api.post("attempts/", batch)])


def judge(name, chances, outcomes, target):
    wrong = np.sort(chances[~outcomes])
    beaten = sum(np.searchsorted(wrong, chances[outcomes], side) for side in ("left", "right")) / 2
    report(f"{name}: AUC on {len(chances):,} answers", beaten.mean() / len(wrong), target=target)
    report(f"{name}: log loss", -np.log(np.where(outcomes, chances, 1 - chances)).mean())
    return chances, outcomes


def assistments(site, data):
    api, parts = site.project("assistments")[1], []
    for name in ["train", "test"]:
        rows = csv.DictReader((data / f"assistments09/{name}.tsv").read_text().splitlines(), delimiter="\t")
        parts.append(
            [
                {
                    "learner": row["user_id"],
                    "concept": row["skill_id"],
                    "item": row["item_id"],
                    "correct": row["correct"] == "1",
                }
                for row in rows
            ]
        )
    report("Replay of attempts", len(parts[0]) / seconds(lambda: replay(api, parts[0])), unit="/s", target="2,000 /s")
    return judge("ASSISTments", replay(api, parts[1]), np.array([each["correct"] for each in parts[1]]), "0.785")


def flash_cards(site, data):
    rows = list(csv.DictReader((data / "fsrs/review_logs.csv").read_text().splitlines()))
    attempts, spaced, last = [], [], {}
    for row in sorted(rows, key=lambda row: datetime.fromisoformat(row["review_time"])):
        card, rating, at = row["card_id"], int(row["review_rating"]), datetime.fromisoformat(row["review_time"])
        attempts.append(
            {"learner": "one", "concept": card, "correct": rating > 1, "rating": rating, "at": at.isoformat()}
        )
        spaced.append((at - last.get(card, at)).days >= 1)
        last[card] = at
    chances = replay(site.project("cards")[1], attempts)
    return judge("Flash cards", chances[spaced], np.array([each["correct"] for each in attempts])[spaced], "0.72")


def scale(site):
    notes, queries, times = texts.notes(10_000), texts.queries(100), {}
    for slug, learners, episodes in [("small", 1, 20), ("large", 1_000, 10_000)]:
        api = site.project(slug)[0]
        for batch in batches({"learner": "0", "type": "insight", "content": text} for text in notes[:episodes]):
            api.post("episodes/", batch)
        replay(
            api,
            [
                {"learner": str(who), "concept": f"c{n % 5}", "correct": n % 3 > 0}
                for who in range(learners)
                for n in range(30)
            ],
        )
        browser, page = site.browser(), f"/p/{slug}/learners/{api.get('learners/', learner='0')['results'][0]['id']}/"
        times[slug] = {
            "Learner context": median_ms(
                lambda q, api=api: api.post("learner-context/", {"learner": "0", "query": q}), queries
            ),
            "Learner page": median_ms(lambda q, browser=browser, page=page: browser.get(page), queries),
            "Learner page, searching": median_ms(lambda q, browser=browser, page=page: browser.get(page, q=q), queries),
            "Context page": median_ms(
                lambda q, browser=browser, page=page: browser.get(page + "context/", q=q), queries
            ),
        }
    for name, small in times["small"].items():
        report(
            f"{name}: 10,000 episodes among 1,000 learners",
            times["large"][name],
            unit="ms",
            target=f"2 × {small:.1f} ms",
        )
