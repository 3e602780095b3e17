from learners.models.concepts import Concept, ConceptState, Level
from learners.models.evidence import AnswerModel, Attempt, Item
from learners.models.learner import GroupMembership, Learner, Record
from learners.models.lists import Entry
from learners.models.records import Connection, Cost, Definition, Episode, Milestone, Preferences, Session, Thread

__all__ = [
    "AnswerModel",
    "Attempt",
    "Concept",
    "ConceptState",
    "Connection",
    "Cost",
    "Definition",
    "Entry",
    "Episode",
    "GroupMembership",
    "Item",
    "Learner",
    "Level",
    "Milestone",
    "Preferences",
    "Record",
    "Session",
    "Thread",
]
