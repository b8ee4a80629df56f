"""Breaking a label into lines without cutting a number in two."""

import re

# A piece ends at a space, or after a comma or colon that does not separate thousands. A number
# stays with the word after it, and with the other end of its interval.
_PIECE = re.compile(
    r"(?:(?<=[0-9]),[0-9]{3}(?![0-9])|[0-9%] (?:(?:to|±) [-+]?[0-9]|(?=[a-z]))|[^ ,:])*[,:]? *"
)
_ATOM = re.compile(r"[-+]?[0-9](?:[0-9.]|,[0-9]{3}|e[-+]?[0-9])*%?|.")


def one_line(text: str) -> str:
    """Text with a space in place of each line break or control character."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def wrap(label: str, width: int, lines: int | None = None) -> str:
    """A label in lines of `width` letters, broken after its commas where it can be.

    A number that is longer than a line stays whole. Past `lines`, the middle is left out.
    """
    wrapped = [""]
    for piece in _PIECE.findall(one_line(label).strip()):
        for part in _parts(piece, width):
            if wrapped[-1] and len((wrapped[-1] + part).rstrip()) > width:
                wrapped.append("")
            wrapped[-1] += part
    wrapped = [line.strip() for line in wrapped if line.strip()]
    if lines and len(wrapped) > lines:  # labels mostly differ at their ends
        wrapped[lines - 2 : -1] = [f"{wrapped[lines - 2]}..."]
    return "\n".join(wrapped)


def _parts(piece: str, width: int) -> list[str]:
    """A piece that is too long for a line breaks between words or at `=`, or else anywhere."""
    if len(piece.rstrip()) <= width:
        return [piece]
    words = re.split(r"(?<=[ =])", piece)
    return [part for w in words for part in ([w] if len(w.rstrip()) <= width else _ATOM.findall(w))]
