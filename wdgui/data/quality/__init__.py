"""What is put right in the values in use, and what is doubtful about them."""
