"""Simulation, measurement, storage and reports. Private: users import `flocktui`."""

__version__ = "0.1.0"
