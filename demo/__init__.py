"""A small Django REST Framework application with the endpoints of catalogs/swapps.toml."""
