"""Builds the manual and the API reference as a site: sphinx-build -W docs site"""

project = "swarm-nx"
author = "The swarm-nx contributors"
html_show_copyright = False
html_theme = "nature"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 3
default_role = "py:obj"
autodoc_typehints = "none"
autodoc_member_order = "groupwise"
# scikit-learn generates these on each estimator, with links into its own manual.
autodoc_default_options = {"exclude-members": "set_fit_request, set_score_request"}
napoleon_use_ivar = True
napoleon_use_rtype = False
