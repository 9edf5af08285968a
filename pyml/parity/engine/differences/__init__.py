"""From failing cases to distinct differences: grouped, described, ranked and explained."""
