"""Tables as LaTeX that fits a two-column page at a readable size, however many there are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from evomind.core.tabular import Table, is_bold
from evomind.core.wrapping import one_line

# In digits of \footnotesize, as in `article` with `twocolumn`, narrower than most journals.
_COLUMN, _PAGE = 58, 122
_LINES_PER_FLOAT = 44
#: LaTeX holds only so many floats that wait for a page: 52 today, and 18 before 2015.
_FLOATS_PER_FLUSH = 16

_SYMBOLS = {
    **{"±": r"\pm", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "≈": r"\approx", "∞": r"\infty"},
    **{"→": r"\to", "√": r"\surd", "·": r"\cdot", "²": "^2", "³": "^3", "\N{MINUS SIGN}": "-"},
    "\N{MULTIPLICATION SIGN}": r"\times",
    "\N{MICRO SIGN}": r"\mu",
}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
for _name in _GREEK.split():
    _letter = f"GREEK {'CAPITAL' if _name.istitle() else 'SMALL'} LETTER {_name.upper()}"
    _SYMBOLS[unicodedata.lookup(_letter.replace("LAMBDA", "LAMDA"))] = f"\\{_name}"

_ESCAPES = str.maketrans(
    {
        **{special: f"\\{special}" for special in "&%$#_{}"},
        **{bracket: f"{{{bracket}}}" for bracket in "[]*`"},  # at a row's start, options of \\
        **{symbol: f"${command}$" for symbol, command in _SYMBOLS.items()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def as_latex(tables: Iterable[Table]) -> str:
    """Floating tables, ready for `\\input`, each with a label that follows from its caption.

    One that is too wide for a column spans the page. One that is too wide or too long for the page
    goes on in further tables.
    """
    lines, labels = [r"% Needs \usepackage{booktabs,graphicx}", ""], Counter[str]()
    for table in tables:
        name = "-".join(re.findall("[a-z0-9]+", table.caption.lower())[:10])
        caption = " ".join([f"{table.caption}.", *table.notes])
        for block in table.blocks(_PAGE):
            for rows in _stretches(block.rows):
                if labels.total() and labels.total() % _FLOATS_PER_FLUSH == 0:
                    lines += [
                        r"\clearpage % lets out the tables so far; LaTeX holds only a few",
                        "",
                    ]
                labels[name] += 1
                label = f"tab:{name}" + f":{labels[name]}" * (labels[name] > 1)
                lines += [*_float(block, rows, caption, label), ""]
                caption = f"{table.caption} (continued)."
    return "\n".join(lines)


def _stretches(rows: Sequence[Sequence[str]]) -> Iterator[Sequence[Sequence[str]]]:
    """As many rows at a time as fit a page."""
    start = lines = 0
    for place, cells in enumerate(rows):
        height = 1 + max(cell.count("\n") for cell in cells)
        if lines and lines + height > _LINES_PER_FLOAT:
            yield rows[start:place]
            start, lines = place, 0
        lines += height
    yield rows[start:]


def _float(block: Table, rows: Sequence[Sequence[str]], caption: str, label: str) -> list[str]:
    environment = "table" if block.width <= _COLUMN else "table*"
    aligns = ["l" if place in block.left else "r" for place in range(len(block.headers))]
    head, *body = (
        " & ".join(_cell(*pair, anchor) for pair in zip(row, aligns, strict=True)) + r" \\"
        for row, anchor in [(block.headers, "b"), *((row, "t") for row in rows)]
    )
    caption = re.sub(r",(?=[a-z])", r",\\allowbreak{}", _escaped(caption))  # in a list of settings
    return [
        rf"\begin{{{environment}}}[tp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{caption}}}\label{{{label}}}\smallskip",
        # The widths above are estimates. A larger font or a narrower page shrinks a table a little.
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{@{{}}{''.join(aligns)}@{{}}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}}",
        rf"\end{{{environment}}}",
    ]


def _cell(text: str, align: str, anchor: str) -> str:
    lines = r"\\".join(map(_escaped, text.split("\n")))
    if "\n" in text:
        return rf"\begin{{tabular}}[{anchor}]{{@{{}}{align}@{{}}}}{lines}\end{{tabular}}"
    return rf"\textbf{{{lines}}}" if is_bold(text) else lines


def _escaped(text: str) -> str:
    escaped = one_line(text).strip().translate(_ESCAPES)
    escaped = re.sub(r"(?<![^\s(])-(?=[0-9])", "$-$", escaped)  # a minus sign, not a hyphen
    return re.sub("-(?=-)", "-{}", escaped)
