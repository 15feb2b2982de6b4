"""stable-retro's NES integrations, played by nestegg. Import this module in place of it."""

from nestegg.retro import data
from nestegg.retro.actions import Actions
from nestegg.retro.env import Observations, RetroEnv, RetroVectorEnv, make, make_vec
from nestegg.retro.integration import Integration, IntegrationError, State

__all__ = [
    "Actions",
    "Integration",
    "IntegrationError",
    "Observations",
    "RetroEnv",
    "RetroVectorEnv",
    "State",
    "data",
    "make",
    "make_vec",
]
