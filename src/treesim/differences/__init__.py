"""The rules that find where two aligned sentences disagree."""
