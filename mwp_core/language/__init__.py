"""The one client for language models: on this machine, or on a server that the user names."""

from mwp_core.language.client import LanguageModel
from mwp_core.language.messages import Message, ModelError, Reply

__all__ = ["LanguageModel", "Message", "ModelError", "Reply"]
