from argparse import ArgumentParser

from learners.costs import DEFAULT_DAYS, cost_totals
from learners.models import Cost
from learners.roster import visible_records
from memory_site.lib.errors import Invalid
from projects.management.base import ProjectCommand, operator_of


class Command(ProjectCommand):
    help = "Total agents' calls and tokens by architecture."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("learner", nargs="?", help="one learner (default: all)")
        parser.add_argument("--days", type=int, default=DEFAULT_DAYS)

    def handle(self, *, slug: str, learner: str | None, days: int, **options: object) -> None:
        if not 0 < days <= 36_500:
            raise Invalid("--days must be from 1 to 36500.")
        costs = visible_records(operator_of(slug), Cost)
        totals = cost_totals(costs.filter(learner__key=learner) if learner else costs, days)
        self.stdout.write(f"{'architecture':<24}{'calls':>10}{'tokens in':>14}{'tokens out':>14}")
        for row in [*totals["by_architecture"], totals | {"architecture": f"all, last {days} days"}]:
            self.stdout.write(
                "{architecture:<24}{calls:>10,}{total_input_tokens:>14,}{total_output_tokens:>14,}".format(**row)
            )
