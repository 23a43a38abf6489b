"""Rooms are the named parts of a project, such as `billing` or `docs`.

`detection.py` derives them from the folder tree during a scan. `profiles.py` describes one on request, with
the help of `summaries.py` and `entry_points.py`. To find the room of a file, see `index/floor_plan.py`.
"""
