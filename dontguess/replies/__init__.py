"""The only code that reads what a model wrote. Pure functions only."""

from .answers import read_answer, read_choice
from .choice import Reading, read_reply
