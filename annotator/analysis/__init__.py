"""What is computed from annotations."""
