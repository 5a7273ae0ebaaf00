"""Entries of the method registries, which import no numeric code so that validation is fast."""

import re
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from pydantic import ConfigDict

from pusift.core.settings import Settings
from pusift.errors import ConfigurationError


@dataclass(frozen=True)
class Method:
    """A selector or learner: its `label` in reports and its `target`, as `module:function`."""

    label: str
    target: str
    settings: type[Settings] = Settings

    def load_function(self) -> Any:
        try:
            return resolve_name(self.target)
        except AttributeError as error:
            raise ConfigurationError(
                f"Cannot load '{self.target}': {error}. Check the function name.", value=self.target
            ) from None


class PluginSettings(Settings):
    """The settings of a plug-in. Every key becomes an attribute."""

    model_config = ConfigDict(extra="allow")


def is_plugin(name: str) -> bool:
    return re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", name) is not None
