from typing import final

@final
class Node:
    """A prefix of at least one word, as `Dictionary.node` gives it.

    >>> from fastcore.words import Dictionary
    >>> node = Dictionary(["car", "cart", "cat"]).node("ca")
    >>> node.letters, node.is_word, node.child("r").is_word, node.child("x")
    ('rt', False, True, None)
    """

    @property
    def is_word(self) -> bool:
        """Whether the prefix is itself a word."""
    @property
    def letters(self) -> str:
        """The letters that can come next, in code-point order."""
    def child(self, letter: str) -> Node | None:
        """The node one letter on, or None if no word goes that way. The letter is folded."""
