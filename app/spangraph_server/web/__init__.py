"""The web page. `static/` holds it as the browser gets it: there is no build step."""
