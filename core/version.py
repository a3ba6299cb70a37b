"""Who we are, in a module that costs nothing to import."""

VERSION = "0.1.0"
PRODUCT = "clipdown"  # the name that robots.txt groups address us by
USER_AGENT = f"{PRODUCT}/{VERSION} (converts pages to Markdown; obeys robots.txt)"
