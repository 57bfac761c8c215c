"""The manual as a site. `.ci/run site` builds it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "scripts"))

project = "senet"
extensions = ["myst_nb", "site_pages"]
html_theme, html_title = "furo", "senet"
html_show_copyright = html_show_sourcelink = False
html_theme_options = {
    "light_css_variables": {"color-brand-primary": "#8a4b08", "color-brand-content": "#8a4b08"},
    "dark_css_variables": {"color-brand-primary": "#e2b650", "color-brand-content": "#e2b650"},
}
highlight_language = "none"
myst_heading_anchors = 3
python_maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"
nb_execution_mode, nb_execution_in_temp, nb_execution_timeout = "force", True, 600
nb_execution_raise_on_error = True
nb_execution_excludepatterns = ["self-play.ipynb"]
# A live board needs a kernel, so its picture is shown instead.
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]
nb_ipywidgets_js: dict[str, object] = {}
