from datetime import datetime

import numpy as np
from pydantic import Field

from annotator.agreement import services
from annotator.agreement.items import Item, Items
from annotator.agreement.models import StoredReport
from annotator.coding.api.rounds import ROUND
from annotator.coding.visibility import visible_rounds
from annotator.errors import ForbiddenError, UserError
from annotator.procedure.schema import Name, Schema, Sparse
from annotator.projects.access import PROJECT, any_member, overseer
from annotator.projects.models import Member
from annotator.statistics.figures import Figure
from annotator.statistics.parting import disagreed
from annotator.statistics.ratings import mrw_ratings
from annotator.statistics.report import Options
from annotator.web.routes import routes

REPORT = f"{PROJECT}/reports/<int:report_id>"
PAGE = 100


class ReportRequest(Options):
    annotators: list[Name] = Field([], description="Those to compare, if not everyone.")


class ReportSummary(Schema):
    id: int
    round_id: int
    made_at: datetime
    annotators: list[str]
    fleiss: Figure
    was_open: bool
    options: Options


class ItemFilter(Sparse):
    """With nothing given, every word on which some say MRW and some not."""

    a: int | None = Field(None, ge=0, description="An annotator, by place in the report.")
    b: int | None = Field(None, ge=0)
    a_says: int | None = Field(None, ge=0, le=1, description="With `b_says`, a cell: 1 is MRW.")
    b_says: int | None = Field(None, ge=0, le=1)
    step: int | None = Field(None, ge=0, description="Where they parted, by place in `by_step`.")
    page: int = Field(0, ge=0)


class ItemPage(Schema):
    total: int
    page_size: int
    items: list[Item]


@routes.post(f"{ROUND}/reports", overseer)
def make_report(member: Member, round_id: int, body: ReportRequest) -> ReportSummary:
    round = member.project.rounds.get(pk=round_id)
    if not visible_rounds(member).contains(round):
        raise ForbiddenError("This round is blind. Close it to see how well you agree.")
    options = Options(**body.model_dump(exclude={"annotators"}))
    return _summary(services.store_report(round, options, body.annotators))


@routes.get(f"{PROJECT}/reports", any_member)
def list_reports(member: Member) -> list[ReportSummary]:
    reports = StoredReport.objects.filter(round__in=visible_rounds(member))
    return [_summary(report) for report in reports.defer("content", "ratings").order_by("-pk")]


@routes.get(REPORT, any_member)
def read_report(member: Member, report_id: int) -> services.RoundReport:
    return services.RoundReport.model_validate(stored(member, report_id).content)


@routes.get(f"{REPORT}/items", any_member)
def list_items(member: Member, report_id: int, query: ItemFilter) -> ItemPage:
    found = stored(member, report_id)
    report, items = read_report(member, report_id), Items.unpacked(found.ratings)
    ratings = mrw_ratings(items.labels, report.options.borderline)
    if query.a is not None and query.b is not None:
        if max(query.a, query.b) >= len(report.annotators):
            raise UserError("The report has no such annotator.")
        ratings = ratings[:, [query.a, query.b]]
    wanted = disagreed(ratings)
    if query.a_says is not None and query.b_says is not None:
        # Some earlier annotator said the one, and some later one the other.
        earlier = np.logical_or.accumulate(ratings == query.a_says, axis=1)
        wanted = (earlier[:, :-1] & (ratings[:, 1:] == query.b_says)).any(axis=1)
    if query.step is not None:
        wanted &= items.parted_at == query.step
    rows = np.flatnonzero(wanted)
    steps = list(report.parted.by_step) if report.parted else []
    shown = items.quoted(rows[query.page * PAGE :][:PAGE], report.annotators, steps)
    return ItemPage(total=len(rows), page_size=PAGE, items=list(shown))


def stored(member: Member, report_id: int) -> StoredReport:
    return StoredReport.objects.get(pk=report_id, round__in=visible_rounds(member))


def _summary(report: StoredReport) -> ReportSummary:
    return ReportSummary(
        id=report.pk, round_id=report.round_id, made_at=report.made_at, **report.headline
    )
