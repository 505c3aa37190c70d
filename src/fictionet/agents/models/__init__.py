"""Language models behind one small interface, on their makers' own SDKs."""

from fictionet.agents.models.model import Model
from fictionet.agents.models.types import ModelError, ModelUnavailable

__all__ = ["Model", "ModelError", "ModelUnavailable"]
