"""One turn's search for consistent codes: when to collect them, and when to stop."""

import logging
import math
import time
from typing import NamedTuple

import numpy as np
from pydantic import Field

from evomind.algorithms.evolution import Configuration, Evolution
from evomind.algorithms.heuristic import MAX_EVALUATIONS
from evomind.codebreaker.candidates import collect, empty_table, forget_rows, pack
from evomind.codebreaker.fitness import Evidence, measure, new_scratch, space_of
from evomind.codebreaker.listed import allowed_words, as_columns, snap
from evomind.codebreaker.peg_distance import PegDistance
from evomind.codebreaker.repair import allowed_colors, redraw_excluded
from evomind.codebreaker.rule_distance import RuleDistance
from evomind.core.arrays import Bytes, Floats, Genes, Integers, Words
from evomind.core.jit import work_clock
from evomind.core.lanes import copy_row
from evomind.core.members import kernel_method, lean
from evomind.core.randomness import mix
from evomind.core.settings import Settings, number
from evomind.core.structs import struct
from evomind.engine.curves import Point
from evomind.engine.driver import Driver, Fitness, Goal
from evomind.engine.population import Population
from evomind.games.rules import Game

MAX_CANDIDATES = 100_000

_PROOFS = 1 << 16
_PATIENT_SECONDS = 3.0
_LONG_SECONDS = 30.0
_SECONDS_BETWEEN_NOTICES = 60.0

_log = logging.getLogger(__name__)


class TurnRules(Settings):
    """The keys that decide how long a turn searches, whatever the algorithm."""

    candidates: int = number(1, 1, MAX_CANDIDATES, "consistent codes wanted per turn")
    patience: int = number(
        0, 0, MAX_EVALUATIONS, "evaluations without a gain that end a turn or a run; 0 for never"
    )
    limit: int = number(
        20_000_000,
        1,
        MAX_EVALUATIONS,
        "evaluations without a candidate (at least `budget`) until the best new code is played",
    )
    interval: int = number(1, 1, 1000, "generations between collections of candidates")
    carry: bool = Field(False, description="keep candidates from turn to turn")


class TurnAids(Settings):
    """The keys by which the GA makes more of the feedback than a distance."""

    repair: bool = Field(False, description="redraw pegs that the feedback rules out")
    warm_start: bool = Field(False, description="start a turn from the last one's population")
    consensus: bool = Field(
        False, description="without a candidate, play the commonest color of each peg"
    )


class Findings(NamedTuple):
    """What a turn's search leaves."""

    candidates: Genes
    evaluations: int
    first_hit: int  #: the algorithm's evaluations up to its first consistent code, or else all
    points: list[Point]
    fallback: Genes  #: without candidates, the code to play in their place, if there is one


@struct
class _Distances(Fitness):
    """How far each code is from explaining the feedback so far."""

    turns: Bytes  #: those of an `Evidence`
    allowed: Integers  #: the colors that repair leaves each peg
    scratch: Bytes
    whites: bool
    by_matches: bool
    repairs: bool

    def learn(self, evidence: Evidence) -> None:
        self.turns, self.repairs = evidence.turns, False

    @kernel_method
    def measure(self, population: Population) -> None:
        genes, colors = population.genes, population.search.space.values
        if self.repairs:
            self._repair(population)
        measure(
            genes,
            self.turns,
            colors,
            self.whites,
            self.by_matches,
            self.scratch,
            population.fitness,
        )

    @kernel_method
    def _repair(self, population: Population) -> None:
        space, state = population.search.space, population.search.state
        redraw_excluded(population.genes, self.allowed, space.values, not space.distinct, state)


@struct
class _Collector(Goal):
    """Collects a turn's candidates, and ends the turn. Its times are in evaluations."""

    kept: Genes  #: the first `held` rows are the candidates
    table: Integers  #: their hash table
    last: Genes  #: for a warm start: the last population
    #: Where a user's code may claim any fitness: a hash set of the codes that were found to fit.
    proofs: Words
    unproven: Floats  #: one number, as `collect` takes it
    played: Genes
    best: Genes  #: one row: the nearest code that has not been played, until one is consistent
    tally: Integers  #: for a consensus: how often the generations had each color on each peg
    least: float  #: the distance of the best
    patience: int
    limit: int
    interval: int
    lifetime: int  #: no budget cuts a population short before so many generations
    held: int
    proven: int
    last_find: int
    first_hit: int  #: 0 until there is one

    @kernel_method
    def take_in(self, population: Population) -> int:
        for row in range(0 if self.first_hit else len(population)):
            if population.fitness[row] < self.least and self._is_new(population.genes, row):
                self.least = population.fitness[row]
                copy_row(self.best, 0, population.genes, row)
            if population.fitness[row] == 0:
                self.first_hit = population.search.evaluations + row + 1
                break
        if len(self.proofs):
            self._prove(population)
        return len(population)

    @kernel_method
    def review(self, population: Population) -> None:
        search, genes = population.search, population.genes
        if not search.age:  # these are the last turn's candidates
            self.held = 0
            forget_rows(self.table)
        # A turn ends only right after a collection, so that no find is thrown away.
        elif search.age % self.interval and search.evaluations < search.budget:
            return
        before = self.held
        if search.age and len(self.proofs):
            self._collect_proven(population)
        else:
            self.held = collect(genes, population.fitness, self.kept, before, self.table)
        search.gains = self.held
        is_due = len(self.tally) and search.age % self.interval == 0
        for row in range(len(genes) if is_due and search.age and not self.held else 0):
            for peg in range(genes.shape[1]):
                self.tally[peg, genes[row, peg]] += 1
        if self.held > before or not search.age:
            self.last_find = search.evaluations
        search.finished = search.evaluations > 0 and self._is_over(search)
        for row in range(min(len(self.last), len(genes)) if search.finished and search.age else 0):
            copy_row(self.last, row, genes, row)

    @lean
    def _is_new(self, genes: Genes, row: int) -> bool:
        played = self.played
        for turn in range(len(played)):
            peg = 0
            while played[turn, peg] == genes[row, peg]:
                if (peg := peg + 1) == genes.shape[1]:
                    return False
        return True

    @lean
    def _is_over(self, search: Driver) -> bool:
        if not self.held:
            return search.evaluations >= self.limit
        is_old = search.age >= self.lifetime or not search.age
        out_of_budget = search.evaluations >= search.budget and is_old
        out_of_patience = 0 < self.patience <= search.evaluations - self.last_find
        return self.held == len(self.kept) or out_of_budget or out_of_patience

    @kernel_method
    def _prove(self, population: Population) -> None:
        for row in range(len(population)):
            if population.fitness[row] == 0:
                if self.proven == _PROOFS // 2:
                    forget_rows(self.proofs)
                    self.proven = 0
                slot, digest = self._find_proof(population.genes, row)
                self.proven += int(self.proofs[slot] == 0)
                self.proofs[slot] = digest

    @kernel_method
    def _collect_proven(self, population: Population) -> None:
        for row in range(len(population)):
            self.unproven[0] = self.proofs[self._find_proof(population.genes, row)[0]] == 0
            code = population.rows(row, row + 1).genes
            self.held = collect(code, self.unproven, self.kept, self.held, self.table)

    @lean
    def _find_proof(self, genes: Genes, row: int) -> tuple[int, np.uint64]:
        """The slot that a code has or would take, and its digest, which is never 0."""
        digest = mix(pack(genes, row)) | np.uint64(1 << 63)
        slot = int(np.int64(digest) & _PROOFS - 1)
        while self.proofs[slot] and self.proofs[slot] != digest:
            slot = slot + 1 & _PROOFS - 1
        return slot, digest


class TurnSearch:
    """Searches one turn after another, of any games on one board."""

    _next_notice = 0.0

    def __init__(self, game: Game, chosen: Configuration, rules: TurnRules, lifetime: int) -> None:
        self._aids, self._started = TurnAids.pick(chosen.values), 0.0
        driver = self.driver = chosen.driver(space_of(game), reviews=True, by_distance=True)
        driver.game, limit = game, max(rules.limit, chosen.budget)
        driver.fitness = self._distances = _fitness(game, chosen.values.get("evaluate"))
        self.evolution = Evolution(chosen, driver, longest_silence=limit)
        may_boast = driver.steers or not chosen.algorithm.trusted or _replaces(chosen)
        driver.goal = self._collector = _Collector(
            kept=np.empty((rules.candidates, game.pegs), np.uint8),
            table=empty_table(rules.candidates),
            last=np.empty((chosen.algorithm.size * self._aids.warm_start, game.pegs), np.uint8),
            proofs=np.zeros(_PROOFS * may_boast, np.uint64),
            unproven=np.empty(1),
            played=np.empty((0, game.pegs), np.uint8),
            best=np.empty((1, game.pegs), np.uint8),
            tally=np.zeros((game.pegs * self._aids.consensus, game.colors), np.int64),
            patience=rules.patience,
            limit=limit,
            interval=rules.interval,
            lifetime=lifetime,
        )
        driver.listeners.append(self._mention_a_long_wait)

    def begin(
        self, evidence: Evidence, state: int, rng: object, trace: bool, carried: Genes
    ) -> None:
        """Start a turn, with those codes of the last one that still fit."""
        driver, distances, collector = self.driver, self._distances, self._collector
        driver.begin(state, rng, trace)
        driver.history, driver.age, driver.evaluations = evidence.history, 0, len(carried)
        collector.first_hit, collector.least, collector.played = 0, math.inf, evidence.guesses
        distances.learn(evidence)
        population = driver.blank(len(carried))
        population.genes = carried
        if len(carried):
            distances.measure(population)
        collector.review(population)
        if self._aids.consensus:
            collector.tally.fill(0)
        if self._aids.repair and isinstance(distances, _Distances):
            distances.allowed, distances.repairs = allowed_colors(evidence), True
        if collector.proven:
            collector.proofs.fill(0)
            collector.proven = 0
        self._carried = len(carried)

    def finish(self, seeds: Genes | None) -> tuple[Findings, Genes | None]:
        """Evolve until the turn is over. Also gives the seeds for the next turn's warm start."""
        driver, collector, self._started = self.driver, self._collector, work_clock()
        if seeds is not None:
            driver.start_from(seeds)
        if not driver.finished:
            with self.evolution.seeded():
                self.evolution.run()
            seeds = collector.last.copy() if self._aids.warm_start else None
        first_hit = (collector.first_hit or driver.evaluations) - self._carried
        candidates = collector.kept[: collector.held].copy()
        fallback = candidates if collector.held else self._fallback()
        return Findings(candidates, driver.evaluations, first_hit, driver.points, fallback), seeds

    def _fallback(self) -> Genes:
        """The best new code that may be played, or the consensus if that is one too."""
        collector, game = self._collector, self.driver.game
        code = collector.best[: int(collector.least < math.inf)].copy()
        if collector.tally.any() and collector.least and game.repeats and not game.lexicon:
            agreed = collector.tally.argmax(axis=1).astype(np.uint8)[None]
            code = code if (collector.played == agreed).all(axis=1).any() else agreed
        if game.hard:
            words = allowed_words(game, self.driver.history)
            snap(code, as_columns(words, game.pegs), self.driver.state)
        return code

    def _mention_a_long_wait(self) -> None:
        seconds, evaluations = work_clock() - self._started, self.driver.evaluations
        if self._collector.held or not evaluations or not self._started:
            return
        if seconds < _PATIENT_SECONDS or time.monotonic() < TurnSearch._next_notice:
            return
        if (to_the_limit := seconds * self._collector.limit / evaluations) >= _LONG_SECONDS:
            TurnSearch._next_notice = time.monotonic() + _SECONDS_BETWEEN_NOTICES
            _log.warning(
                "A turn has found no consistent code in %s evaluations. At this pace it plays "
                "its best one after %.1f minutes, at limit=%d; lower limit to play sooner.",
                f"{evaluations:,}",
                to_the_limit / 60,
                self._collector.limit,
            )


def _fitness(game: Game, name: str | None) -> _Distances | PegDistance | RuleDistance:
    if name == "peg-distance":
        return PegDistance(game)
    if not game.is_plain:
        return RuleDistance(game, name == "match-distance")
    return _Distances(
        turns=Evidence(game).turns,
        allowed=np.empty(0, np.int64),
        scratch=new_scratch(game),
        whites=game.whites,
        by_matches=name == "match-distance",
    )


def _replaces(chosen: Configuration) -> bool:
    return hasattr(getattr(chosen.algorithm, "replace", None), "function")
