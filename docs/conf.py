"""Builds the manual as a site: `make docs`. The README is its first page."""

import re
import shutil
from pathlib import Path

import evomind
from evomind.core.settings import Settings

project = "evomind"
root_doc = "README"
include_patterns = ["README.md", "docs/**.md", "docs/reference/names.rst"]
exclude_patterns = [".*", "evomind", "runs", "site", "tests"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_heading_anchors = 3
default_role = "code"  # docstrings put code between single backticks, as Markdown does
autodoc_member_order = "bysource"
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented"
autodoc_inherit_docstrings = False
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "evomind"
html_show_copyright = html_copy_source = False


def list_pages(app, name, source):
    """The manual's index is the site's navigation."""
    if name == root_doc:
        index = (Path(__file__).parent / "index.md").read_text(encoding="utf-8")
        listed = dict.fromkeys(re.findall(r"\(([\w/-]+)\.md\)", index))
        pages = [f"docs/{page}" for page in ["index", *listed, "reference/names"]]
        source[0] += "\n".join(["", "```{toctree}", ":hidden:", *pages, "```", ""])


def list_keys(app, what, name, documented, options, lines):
    """Settings declare their keys as fields, so their parameters are written from those."""
    if what == "class" and issubclass(documented, Settings) and documented.describe():
        lines += ["", ".. list-table:: Keys", "   :header-rows: 1", ""]
        rows = [("key", "default", "range", "meaning")]
        for key in documented.describe().values():
            default = "auto" if key.default is None else f"`{key.default}`"
            rows.append((f"`{key.name}`", default, key.range, key.description))
        for first, *others in rows:
            lines += [f"   * - {first}", *(f"     - {cell}" for cell in others)]
        lines.append("")


def hide_machinery(app, what, name, member, skip, options):
    """Only the members that `tests/api.txt` pins are public."""
    owner = app.env.current_document.autodoc_class
    return skip or (what == "class" and f"{owner}.{name}" not in _PINNED)


def add_front_page(app, error):
    if error is None:
        shutil.copy(Path(app.outdir) / "README.html", Path(app.outdir) / "index.html")


def setup(app):
    app.connect("source-read", list_pages)
    app.connect("autodoc-process-docstring", list_keys)
    app.connect("autodoc-skip-member", hide_machinery)
    app.connect("build-finished", add_front_page)


_API = (Path(__file__).parent.parent / "tests" / "api.txt").read_text(encoding="utf-8")
_PINNED = set(re.findall(r"^\w+\.\w+", _API, re.MULTILINE))
for _name in evomind.__all__:  # autodoc sees only what has been imported
    setattr(evomind, _name, getattr(evomind, _name))
