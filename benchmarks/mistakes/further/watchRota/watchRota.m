function [rota, share] = watchRota(grade, hours)
% Order a crew as officers, mates, hands. With no officer, the first mate acts as one.
  officers = find(grade == 3);
  mates = find(grade == 2);
  hands = find(grade == 1);
  if isempty(officers)
    officers = mates(1);
    mates(1) = [];
  end
  rota = [officers; mates(:); hands];
  share = sum(hours(officers)) / numel(officers);
end
