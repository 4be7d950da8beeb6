"""Each benchmark is reported as a ratio to a peer that runs just before and after it, since rates drift."""

import time

import mondrianish
import pytest

RATIOS, NOTES = [], []


def mondrianish_geometry():
    for _ in range(4000):
        mondrianish.generate_grid((12, 12))
    return 4000


def best_rate(job, rounds=3):
    """`job` answers with how many things it made."""
    rates = []
    for _ in range(rounds):
        start = time.perf_counter()
        rates.append(job() / (time.perf_counter() - start))
    return max(rates)


@pytest.fixture
def versus(benchmark):
    """Time `job`, which makes `count` things, and note its rate over the peer's. `peer` answers with its own count."""

    def measure(label, job, count, target, peer=mondrianish_geometry, rounds=3):
        before = best_rate(peer)
        benchmark.pedantic(job, rounds=rounds, warmup_rounds=1)
        rate, peer_rate = count / benchmark.stats.stats.min, max(before, best_rate(peer))
        benchmark.extra_info.update(rate=rate, peer_rate=peer_rate, ratio=rate / peer_rate, target=target)
        RATIOS.append((label, rate, peer.__name__.replace("_", " "), peer_rate, target))

    return measure


@pytest.fixture
def note():
    """Show a measured figure that is no ratio."""
    return NOTES.append


def pytest_terminal_summary(terminalreporter):
    if NOTES:
        terminalreporter.section("other figures")
        terminalreporter.line("\n".join(NOTES))
    terminalreporter.section("ratios to the peers")
    terminalreporter.line(f"{'job':<44}{'per second':>12}  {'peer':<26}{'per second':>12}{'ratio':>9}{'target':>8}")
    for label, rate, peer, peer_rate, target in RATIOS:
        ratio, decimals = rate / peer_rate, 0 if peer_rate > 99 else 3
        row = f"{label:<44}{rate:>12,.0f}  {peer:<26}{peer_rate:>12,.{decimals}f}{ratio:>8.2f}x{target:>7g}x"
        terminalreporter.line(row if ratio >= target else f"{row}  missed", red=ratio < target)
