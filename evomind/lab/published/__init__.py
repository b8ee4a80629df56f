"""The published runs of the PBO benchmark, and ours beside them."""
