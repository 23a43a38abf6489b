"""The routes of a web application."""

from palace.index.snapshot import Index
from palace.operations.arguments import path_filter
from palace.project import Project
from palace.retrieval.links.routes import endpoints
from palace_outputs.documents.code.routes import Route, Routes


def list_routes(project: Project, path: str | None = None) -> Routes:
    def ask(index: Index) -> Routes:
        keep = path_filter(index, path)
        return Routes(
            routes=[
                Route(
                    method=each.method,
                    route=each.route,
                    symbol=each.handler.symbol.qualified if each.handler else "",
                    path=each.file.path,
                    line=each.line,
                )
                for each in endpoints(index)
                if keep is None or keep(each.file)
            ]
        )

    return project.index.answer(ask)
