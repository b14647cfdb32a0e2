"""How many CPUs this process may really use."""

from functools import cache


@cache
def usable_cpus() -> int:
    """The least of the machine's CPUs, the process's affinity and its container's quota."""
    from loky import cpu_count

    return int(cpu_count())
