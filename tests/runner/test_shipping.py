"""A world's way to a cluster's node."""

import os

import pytest
from support.experiments import write_world

from fictionet.world.open import open_world

pytestmark = pytest.mark.ray


def test_a_shipped_world_is_the_same_world_and_brings_nothing_else(tmp_path):
    pytest.importorskip("ray")
    from fictionet.experiment.cluster.shipping import pack_world, unpack_world

    world = write_world(tmp_path / "masts")
    for file in (world / "shared.md", world / "run.db", tmp_path / "outside.md"):
        file.write_text("# A page\n")
    (world / "sites/masts.test/inside.md").symlink_to(world / "shared.md")
    (world / "sites/masts.test/outside.md").symlink_to(tmp_path / "outside.md")
    unpack_world(pack_world(world), tmp_path / "node" / "masts")
    assert sorted(os.listdir(tmp_path / "node" / "masts")) == ["shared.md", "sites", "world.yaml"]
    with open_world(world) as here, open_world(tmp_path / "node" / "masts") as there:
        assert here.hash == there.hash
