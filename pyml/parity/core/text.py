"""Fitting text into a line of a report."""


def shortened(text: str, most: int) -> str:
    """Returns the text if it has at most so many characters, and else its start and three dots."""
    return text if len(text) <= most else f"{text[: most - 3]}..."


def on_one_line(text: str) -> str:
    return " ".join(text.split())
