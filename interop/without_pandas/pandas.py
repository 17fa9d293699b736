"""Hides pandas from emitted scripts. The manual does not ask for it, and parts of pyarrow import it unasked."""

raise ModuleNotFoundError("No module named 'pandas'")
