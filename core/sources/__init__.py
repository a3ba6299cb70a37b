"""Where pages come from: the network, files, a headless browser or the user's tab."""
