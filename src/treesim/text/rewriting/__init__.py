"""Writing two texts alike wherever they say the same. A recipe asks for this."""
