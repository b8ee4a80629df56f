"""The dialogue of `evomind play`."""

from evomind.advice.hints import advise
from evomind.advice.review import review_game
from evomind.cli.dialogues.prompt import QUIT_WORDS, ask, split_command
from evomind.cli.output import print_table, progress_bar
from evomind.cli.views.hint import describe_hint
from evomind.cli.views.pegs import PegPrinter
from evomind.core.errors import InputError
from evomind.core.randomness import Purpose, solver_rng
from evomind.core.wording import counted
from evomind.games.feedback.wordle import Wordle
from evomind.games.protocol import Solver
from evomind.games.referee import Referee
from evomind.games.rules import Code, Game


class Codemaker:
    """Keeps a secret, and answers a person's guesses."""

    def __init__(
        self, game: Game, secret: Code, turns: int, solver: Solver, seed: int, color: bool | None
    ) -> None:
        self._game, self._secret, self._turns = game, secret, turns
        self._solver, self._seed = solver, seed
        self._pegs = PegPrinter(game, color)
        self._referee = Referee(game, secret, solver_rng(seed, Purpose.BENCHMARK, 0))
        self._history = self._referee.history

    def run(self) -> None:
        """Play one game, and review it."""
        self._print_rules()
        guess = None
        try:
            while guess != self._secret and len(self._history) < self._turns:
                if (guess := self._ask_for_guess()) is None:
                    break
                self._referee.answer(guess)
                self._print_turn(len(self._history))
        except EOFError:
            self._pegs.print_code("\nThe code was ", self._secret)
            return
        if guess == self._secret:
            print(f"\nYou broke the code in {counted(len(self._history), 'guess', 'guesses')}.")
        else:
            lead = "The code was " if guess is None else "The turns ran out. The code was "
            self._pegs.print_code(f"\n{lead}", self._secret)
        for number, truth in self._referee.truths.items():
            print(f"Turn {number} was a lie. The truth was {self._game.format_feedback(truth)}.")
        if self._history:
            self._print_review()

    def _ask_for_guess(self) -> Code | None:
        """A legal guess, however many lines that takes, or None if the person gives up."""
        while True:
            line = ask(f"Turn {len(self._history) + 1} of {self._turns}> ")
            problem = None
            if line and not line.startswith("/"):  # on a board of letters, HINT is a code
                try:
                    return self._referee.allow(line)
                except InputError as error:
                    problem = error
            command, _ = split_command(line)
            if command in QUIT_WORDS:
                return None
            if command in ("hint", "?"):
                hint = advise(self._game, self._history, self._solver, self._seed)
                print(describe_hint(self._game, hint))
            elif command in ("turns", "history"):
                for number in range(1, len(self._history) + 1):
                    self._print_turn(number)
            elif problem and command != "help":
                print(f"error: {problem}. That cost no turn.")
            elif line:
                self._print_rules()

    def _print_rules(self) -> None:
        game = self._game
        turns = counted(self._turns, "turn")
        if game.lexicon and "A" in game.symbols:
            print(f"Find a word of {counted(game.pegs, 'letter')} in {turns}.")
        else:
            repeats = "Symbols may repeat" if game.repeats else "No symbol repeats"
            print(f"Break a code of {counted(game.pegs, 'peg')} in {turns}. {repeats}:")
            self._pegs.print_code("  ", tuple(range(game.colors)))
        black, white = game.words
        rest = f", a {white} one in a wrong place" if game.whites else f". No {white}s are told"
        if game.counts_pegs:
            print(f"A {black} is a right symbol in the right place{rest}.")
        elif isinstance(game.rule, Wordle):
            print("A green (g) is a right letter in the right place, a yellow (y) one elsewhere.")
        if game.lies:
            print(f"Up to {counted(game.lies, 'answer')} may be false, but never about a win.")
        print("Type a guess, or /hint, /turns, /help or /quit.\n")

    def _print_turn(self, number: int) -> None:
        guess, feedback = self._history[number - 1]
        self._pegs.print_turn(f"{number:>4}. ", guess, feedback)

    def _print_review(self) -> None:
        guesses = [guess for guess, _ in self._history]
        with progress_bar("reviewing") as progress:
            review = review_game(
                self._game,
                self._secret,
                guesses,
                solver=self._solver,
                seed=self._seed,
                progress=progress,
            )
        print(f"\nThe codes left by each of your guesses, and by that of {self._solver.label}:\n")
        print_table(
            ["turn", "before", "you", "left", "solver", "left"],
            (
                [
                    number,
                    _count(turn.before),
                    *(turn.guess, self._left(turn.guess, turn.after)),
                    *(turn.solver_guess or "", self._left(turn.solver_guess, turn.solver_after)),
                ]
                for number, turn in enumerate(review, 1)
            ),
            left=[2, 4],
        )

    def _left(self, guess: str | None, count: int | None) -> str:
        return "won" if guess == self._game.format_code(self._secret) else _count(count)


def _count(count: int | None) -> str:
    return "many" if count is None else f"{count:,}"
