"""How often does a study claim a gain, or an effect, that is not there?

First no key matters: three keys only change which random numbers a real solver draws. The trials
still differ by chance, and the retest and the tests of effects have to see through that. Then three
such keys stand among five that do matter, on the stand-in for 6x9 of tuning_surrogate.py.
"""

import argparse
import math
import statistics
from collections import Counter

import numpy as np
import tuning_surrogate as stand_in
from pydantic import Field

import evomind
from evomind.baselines.swaszek import SwaszekRandom


class Placebo(SwaszekRandom):
    """Plays a random consistent code, with keys that have no effect on how well."""

    salt: int = Field(0, ge=0, le=1_000_000)
    pepper: int = Field(1, ge=1, le=1000)
    herb: int = Field(0, ge=0, le=2)

    def start(self, game: evomind.Game, rng: np.random.Generator) -> evomind.Player:
        seed = [int(rng.integers(2**63)), self.salt, self.pepper, self.herb]
        return super().start(game, np.random.default_rng(seed))


def nothing_matters(count: int) -> None:
    params = ["salt=0:1000000", "pepper=1:1000:log", "herb=0,1,2"]
    claims, apparent, retested = Counter[str](), [], []
    for seed in range(count):
        study = evomind.tune(
            "3x5", Placebo(), trials=16, runs=40, holdout=100, params=params, seed=seed, trace=0
        )
        assert study.holdout
        assert study.holdout.adjusted
        assert study.winner
        claims[study.holdout.verdict] += 1
        claims["effect"] += any(effect.detectable for effect in study.effects.values())
        apparent.append(study.winner.values[0] - study.trials[0].values[0])
        retested.append(study.holdout.difference)
    margin = 1.96 * statistics.stdev(retested) / math.sqrt(count)
    print(f"{count} studies in which no key matters")
    print(f"winner ahead of the start in its trial: {sum(gap < 0 for gap in apparent)}")
    print(f"mean difference in the trials:  {statistics.fmean(apparent):+.3f} guesses")
    print(f"mean difference in the retests: {statistics.fmean(retested):+.3f} +- {margin:.3f}")
    for verdict in ("better", "worse"):
        print(f"called {verdict}: {share(claims[verdict], count)}; the level allows 2.5%")
    print(f"some effect called real: {share(claims['effect'], count)}; the level allows 5%")


def some_keys_matter(count: int) -> None:
    found = Counter[str]()
    for seed in range(count):
        study = stand_in.study(runs=400, holdout=5000, seed=seed, placebos=3)
        real = {name for name, effect in study.effects.items() if effect.detectable}
        found.update(real | ({"placebo"} if real - set(stand_in.SPACE) else set()))
    print(f"{count} studies with three idle keys among the five of the GA")
    print(f"some idle key called real: {share(found['placebo'], count)}; the level allows 5%")
    for name in stand_in.SPACE:
        print(f"{name} called real: {share(found[name], count)}")


def share(part: int, whole: int) -> str:
    return f"{part} ({part / whole:.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=400, help="in which no key matters")
    parser.add_argument("--mixed", type=int, default=100, help="studies in which some keys do")
    options = parser.parse_args()
    if options.studies:
        nothing_matters(options.studies)
    if options.mixed:
        some_keys_matter(options.mixed)


if __name__ == "__main__":
    main()
