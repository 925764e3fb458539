"""Studies, each a package of its own: independent parts, and what is concluded from them."""
