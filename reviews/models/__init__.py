from reviews.models.chunks import OUTPUT, Chunk, ReviewMode, RuntimeMode, Status, Uncertainty
from reviews.models.decisions import Decision, Endorsement, Verdict
from reviews.models.events import Event, EventDetail
from reviews.models.feedback import Feedback
from reviews.models.kept import KeptMemory
from reviews.models.revisions import Revision, Run, Submission

__all__ = [
    "OUTPUT",
    "Chunk",
    "Decision",
    "Endorsement",
    "Event",
    "EventDetail",
    "Feedback",
    "KeptMemory",
    "ReviewMode",
    "Revision",
    "Run",
    "RuntimeMode",
    "Status",
    "Submission",
    "Uncertainty",
    "Verdict",
]
