import stijl

WORKS = 500_000


def generated(jobs):
    return len(stijl.generate(n=WORKS, style="paper", seed=1, jobs=jobs))


def itself_on_one_core():
    return generated(1)


def test_paper_on_one_core(versus):
    versus("paper works into a batch, one core", lambda: generated(1), WORKS, target=25)


def test_paper_on_two_cores(versus):
    versus("paper works into a batch, two cores", lambda: generated(2), WORKS, target=1.8, peer=itself_on_one_core)
