"""The rules by which a guess earns feedback: Mastermind's, Wordle's, and a user's own."""
