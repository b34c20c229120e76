from dataclasses import dataclass


@dataclass
class Line:
    name: str
    cents: int
    quantity: int


def total(lines):
    """The price of a cart, in cents."""
    return sum(line.cents * line.quantity for line in lines)
