function [stock, fleet, moved] = unloadLorries(stock, fleet, limit)
% Overweight lorries leave their cargo at their depot. Rows of fleet: depot, mass, volume.
  heavy = find(fleet(:, 2) > limit);
  moved = 0;
  for k = 1:numel(heavy)
    d = fleet(heavy(k), 1);
    stock(d, :) = stock(d, :) + fleet(heavy(k), 2:3);
    moved = moved + fleet(heavy(k), 2);
  end
  fleet(heavy, 2:3) = 0;
end
