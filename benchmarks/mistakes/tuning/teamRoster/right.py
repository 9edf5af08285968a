import numpy as np


def team_roster(teams):
    """The last team that lists each badge number, and how many each team keeps."""
    if len(teams) == 0:
        return np.array([]), np.array([])
    highest = max(max(badges) for badges in teams)
    team_of = np.zeros(highest, dtype=int)
    for number, badges in enumerate(teams, start=1):
        team_of[np.asarray(badges) - 1] = number
    headcount = np.bincount(team_of, minlength=len(teams) + 1)[1:]
    return team_of, headcount
