"""Lists the drawers in which agents reported a difficulty with `FRICTION:`, by category and
then worst first.
"""

import re

from palace.memory.wings import DRAWERS, Wings
from palace.project import Project
from palace_outputs.documents.transfer import FrictionReport, FrictionReports

_TITLE = re.compile(r"\s*FRICTION:[ \t]*(.*)")
_SEVERITY = re.compile(r"^severity:[ \t]*(high|med|low)", re.MULTILINE | re.IGNORECASE)
_WORST_FIRST = ("high", "med", "low")


def friction_reports(project: Project) -> FrictionReports:
    wings = Wings(project.memory)
    reports = [
        FrictionReport(
            id=drawer.id,
            category=wings.wing_room_of(drawer.space, drawer.path).room,
            severity=severity[1].lower() if (severity := _SEVERITY.search(drawer.body)) else "med",
            title=title[1].strip(),
            content=drawer.body,
            created_at=drawer.created_at,
        )
        for store in project.memory.refreshed_stores(personal=True)
        for drawer in store.find(DRAWERS, "oldest")
        if (title := _TITLE.match(drawer.body))
    ]
    reports.sort(key=lambda report: (report.category, _WORST_FIRST.index(report.severity)))
    return FrictionReports(reports=reports)
