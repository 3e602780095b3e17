from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        from projects import audit, gate
        from reviews.audit import log, triggers
        from reviews.gate import ReviewGate

        gate.register(ReviewGate())
        audit.register(log.append_event)
        pre_migrate.connect(triggers.before_migrate, sender=self)
        post_migrate.connect(triggers.after_migrate, sender=self)
