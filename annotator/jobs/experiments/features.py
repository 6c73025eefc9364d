"""What `schemas/features.toml` says of a layer's symbolic instances."""

import tomllib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files

import msgspec
from msgspec import Struct


class Features(Struct, frozen=True, forbid_unknown_fields=True):
    instances: str = "instances"
    nothing: str = ""
    groups: dict[str, tuple[str, ...]] = {}
    inputs: tuple[str, ...] = ()
    together: tuple[str, ...] = ()

    def group_of(self, name: str) -> str:
        """A feature that no group claims is a group of its own."""
        matching = (key for key, own in self.groups.items() if any(fnmatchcase(name, each) for each in own))
        return next(matching, name)

    def switches(self, names: Sequence[str], each_feature: bool) -> list[str]:
        """For each feature, the switch that turns it off."""
        groups = zip(names, map(self.group_of, names), strict=True)
        return [name if each_feature and group not in self.together else group for name, group in groups]


@cache
def features_of(layer: str) -> Features:
    described = tomllib.loads((files("annotator") / "schemas" / "features.toml").read_text("utf-8"))
    return msgspec.convert(described.get(layer, {}), Features)
