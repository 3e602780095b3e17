"""The geometry of a learner's charts. Templates draw them, each with its facts in text."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

from learners.models import Attempt, ConceptState, Connection
from learners.prediction import DAY
from learners.tracker import Tracker
from memory_site.lib.types import Values

MAX_ANSWERS = 20
MAX_ANSWER_TICKS = 4
DAYS_AHEAD = 60
LEFT, MIDDLE, RIGHT, TOP, BOTTOM = 34, 170, 290, 8, 78
MAP_WIDTH, MAP_HEIGHT, MAX_ON_MAP = 640, 300, 16


def curve(tracker: Tracker, state: ConceptState) -> Values:
    """On the left, what was predicted before each recent answer. On the right, the days ahead."""
    answers = Attempt.objects.filter(learner=state.learner, concept=state.concept).order_by("-at", "-id")
    recent = list(answers.values_list("predicted", "correct")[:MAX_ANSWERS])[::-1]
    step = (MIDDLE - LEFT - 6) / max(len(recent), 1)
    first = state.attempts - len(recent) + 1
    dots = [
        {"x": round(LEFT + 6 + step * n), "y": _height(chance), "right": right, "number": first + n}
        for n, (chance, right) in enumerate(recent)
    ]
    situation, now = tracker.situation(state), time.time()
    situation = replace(situation, ability=replace(situation.ability, concept=situation.name))
    ahead = {days: situation.predict(now + days * DAY) for days in (0, 1, 2, 4, 7, 14, 21, 30, 45, DAYS_AHEAD)}
    return {
        "state": state,
        "dots": dots,
        "labelled": [
            dot for dot in dots[:: len(dots) // MAX_ANSWER_TICKS + 1] if dot["x"] < MIDDLE - 24
        ],  # clear of "now"
        "past": " ".join([*(f"{dot['x']},{dot['y']}" for dot in dots), f"{MIDDLE},{_height(ahead[0])}"]),
        "future": " ".join(
            f"{MIDDLE + (RIGHT - MIDDLE) * days // DAYS_AHEAD},{_height(p)}" for days, p in ahead.items()
        ),
        "right": state.trace["right"],
        "now": round(ahead[0] * 100),
        "later": round(ahead[DAYS_AHEAD] * 100),
    }


def _height(chance: float) -> int:
    return round(BOTTOM - chance * (BOTTOM - TOP))


def concept_map(states: Sequence[ConceptState], connections: Sequence[Connection]) -> Values:
    """Concepts round an ellipse, connected ones first and so side by side."""
    by_key = {state.concept.key: state for state in states}
    keys = [*dict.fromkeys([*(key for each in connections for key in (each.concept_a, each.concept_b)), *by_key])]
    nodes: dict[str, Values] = {}
    for number, key in enumerate(keys[:MAX_ON_MAP]):
        angle, state = 2 * math.pi * (number + 0.5) / len(keys[:MAX_ON_MAP]), by_key.get(key)
        x, y = round(MAP_WIDTH / 2 + 150 * math.sin(angle)), round(MAP_HEIGHT / 2 - 125 * math.cos(angle))
        nodes[key] = {"x": x, "y": y, "left": x < MAP_WIDTH / 2, "name": state.display_name if state else key}
        nodes[key]["level"] = state.standing if state else "unencountered"
    links = [
        (nodes[each.concept_a], each, nodes[each.concept_b])
        for each in connections
        if {each.concept_a, each.concept_b} <= nodes.keys()
    ]
    return {"nodes": nodes.values(), "links": links}
