"""The routes of a web application."""

from palace.index.snapshot import Index
from palace.operations.arguments import path_filter
from palace.project import Project
from palace.retrieval.links.routes import Endpoint, endpoints
from palace_outputs.documents.code.routes import Route, Routes


def list_routes(project: Project, path: str | None = None) -> Routes:
    def ask(index: Index) -> Routes:
        keep = path_filter(index, path)
        kept = [each for each in endpoints(index) if keep is None or keep(each.file)]
        return Routes(routes=[as_route(each) for each in kept])

    return project.index.answer(ask)


def as_route(endpoint: Endpoint) -> Route:
    return Route(
        method=endpoint.method,
        route=endpoint.route,
        symbol=endpoint.handler.symbol.qualified if endpoint.handler else "",
        path=endpoint.file.path,
        line=endpoint.line,
    )
