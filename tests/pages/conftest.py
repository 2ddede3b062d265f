from browser import open_page  # noqa: F401
