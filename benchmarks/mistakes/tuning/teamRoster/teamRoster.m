function [teamOf, headcount] = teamRoster(teams)
% The last team that lists each badge number, and how many each team keeps.
if isempty(teams)
  teamOf = [];
  headcount = [];
  return
end
highest = max(cellfun(@max, teams));
teamOf = zeros(highest, 1);
for t = 1:numel(teams)
  teamOf(teams{t}) = t;
end
headcount = accumarray(teamOf(teamOf > 0), 1, [numel(teams), 1]);
end
