from dataclasses import dataclass


@dataclass
class Spread: ...
