import pytest

from lexscale import locations

pytest.register_assert_rewrite("nights", "scenarios")

collect_ignore = ["slow"]  # scripts/test-platforms names the folder, and so collects it.


@pytest.fixture
def volume(here, monkeypatch):
    """A folder that this process takes for one under /Volumes."""
    monkeypatch.setattr(locations, "is_mounted", lambda location: location.startswith(f"{here}/volume/"))
    return here / "volume"
