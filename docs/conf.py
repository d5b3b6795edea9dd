"""Sphinx's settings. `make docs` builds the manual."""

from fastcore import runtime

project = "fastcore"
release = runtime.info().version

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 4
default_role = "code"  # Docstrings put code in single backticks, as Markdown does.

autodoc_default_options = {"members": True, "undoc-members": True}
napoleon_use_ivar = True
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
# Spelled out, NumPy's ArrayLike fills five lines. The docstrings say what each argument takes.
autodoc_typehints = "none"

html_theme = "furo"
html_title = f"fastcore {release}"
html_show_copyright = False
