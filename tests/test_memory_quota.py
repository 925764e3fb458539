import subprocess
import sys
from types import SimpleNamespace

import pytest

from wdgui import limits
from wdgui.errors import UserError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these limits")

GB = 10**9
V1 = ("cgroup cgroup rw,memory", "4:memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_", 2**63 - 4096)
V2 = ("cgroup2 cgroup2 rw,nsdelegate", "0:", "memory.max", "memory.current", "", "max")


@pytest.mark.parametrize("version", [V1, V2], ids=["v1", "v2"])
@pytest.mark.parametrize(
    ("root", "group", "limited", "own"),
    [("/", "/slurm/job/step", "slurm/job", "slurm/job/step"), ("/docker/a1", "/docker/a1", "", ""), ("/", "/", "", "")],
    ids=["batch job", "container", "container with a namespace"],
)
def test_a_quota_bounds_the_memory_but_the_page_cache_is_free(
    version, root, group, limited, own, tmp_path, monkeypatch
):
    filesystem, hierarchy, limit_file, usage_file, prefix, unlimited = version
    (tmp_path / "cgroup").write_text(f"7:cpu,cpuacct:/other\n{hierarchy}:{group}\n")
    mounts = ["1 0 8:1 / / rw shared:1 - ext4 /dev/sda1 rw", f"2 1 0:9 {root} {tmp_path}/groups rw - {filesystem}"]
    (tmp_path / "mountinfo").write_text("\n".join(mounts))
    for name, limit in ((own, unlimited), (limited, 4 * GB)):
        (folder := tmp_path / "groups" / name).mkdir(parents=True, exist_ok=True)
        (folder / limit_file).write_text(f"{limit}\n")
        (folder / usage_file).write_text(f"{3 * GB}\n")
        (folder / "memory.stat").write_text(f"anon {GB}\n{prefix}active_file {GB // 2}\n{prefix}inactive_file {GB}\n")
    monkeypatch.setattr(limits, "PROCESS", tmp_path)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=500 * GB))
    limits.check_memory(2.4 * GB, "This", "do less")
    with pytest.raises(UserError, match=r"2\.5 GB is available under the quota of this container or batch job"):
        limits.check_memory(2.6 * GB, "This", "do less")


def test_a_limit_on_the_address_space_bounds_the_memory():
    script = """
import psutil, resource
from wdgui.limits import check_memory
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 300_000_000,) * 2)
check_memory(2e8, "Less", "")
check_memory(4e8, "More", "")
"""
    message = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False).stderr
    assert "More would take about 0.4 GB of memory, and 0.3 GB is available under this process's limit" in message
