from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class ProjectsConfig(AppConfig):
    name = "projects"

    def ready(self) -> None:
        from projects import tallies

        pre_migrate.connect(tallies.before_migrate, sender=self)
        post_migrate.connect(tallies.after_migrate, sender=self)
