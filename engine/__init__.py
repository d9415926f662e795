"""Simulation, measurement, storage and reports. Private: users import `flocktui`.

It is imported as `flocktui.engine`, so that it takes no name that a user's own file may have.
"""

__version__ = "0.4.0"
