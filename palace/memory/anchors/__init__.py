"""Notes are anchored to code, and follow it. See docs/anchors.md."""

from palace.memory.anchors.anchor import Anchor, Location
from palace.memory.anchors.finding import Finder, Wanted
from palace.memory.anchors.tracker import BlindTracker, Tracker

__all__ = ["Anchor", "BlindTracker", "Finder", "Location", "Tracker", "Wanted"]
