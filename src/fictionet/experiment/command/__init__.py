"""Any program as an agent."""

from fictionet.experiment.command.performer import Command

__all__ = ["Command"]
