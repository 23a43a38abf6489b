"""Starting sessions, and letting time pass for them."""

from datetime import timedelta

from palace.workspace.clock import timestamp


def start(tools, agent="claude-code", **arguments):
    return tools.json("session_start", agentType=agent, **arguments)["sessionId"]


def idle(project, session_id, minutes=31):
    store = project.memory.shared
    store.update(store.get(session_id), updated_at=timestamp(timedelta(minutes=minutes)))
