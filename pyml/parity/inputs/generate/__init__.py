"""Drawing random samples from a spec, and making cases of them."""
