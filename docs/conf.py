"""Sphinx's settings. `make docs` builds the manual."""

from sphinx.application import Sphinx

from fastcore import runtime

project = "fastcore"
release = runtime.info().version

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 4
default_role = "code"  # Docstrings put code in single backticks, as Markdown does.

autodoc_default_options = {"members": True}
napoleon_use_ivar = True
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
# Spelled out, NumPy's ArrayLike fills five lines. The docstrings say what each argument takes.
autodoc_typehints = "none"

html_theme = "furo"
html_title = f"fastcore {release}"
html_show_copyright = False


def skip_fields(app: Sphinx, what: str, name: str, member: object, *_: object) -> bool | None:
    """A class describes its fields under `Attributes:`, so a named tuple's own are left out."""
    return (member.__doc__ or "").startswith("Alias for field number") or None


def swap_colons(app: Sphinx, what: str, name: str, member: object, _: object, lines: list) -> None:
    """Napoleon would take the start of a property's summary, up to a colon, for its type."""
    if what in ("attribute", "data", "property") and lines:
        lines[0] = lines[0].translate(str.maketrans(":\0", "\0:"))


def setup(app: Sphinx) -> None:
    app.connect("autodoc-skip-member", skip_fields)
    for priority in (0, 1000):  # Hide them before Napoleon reads, and bring them back after.
        app.connect("autodoc-process-docstring", swap_colons, priority)
