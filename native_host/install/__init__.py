"""Making the host known to the browsers, and the extension ready to load."""
