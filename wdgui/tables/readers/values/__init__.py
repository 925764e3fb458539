"""From cells to columns of numbers, times or text, with their units. Every format ends here."""
