function [count, left, cost] = shimStack(gap, shims, opts)
% Stack shims in the order given until a gap is closed; grind off a large excess.
  left = gap;
  count = 0;
  while count < numel(shims) && left > opts.slack
    count = count + 1;
    left = left - shims(count);
  end
  cost = count * opts.unitCost;
  if left < -1
    cost = cost - left * opts.grindCost;
    left = 0;
  end
end
