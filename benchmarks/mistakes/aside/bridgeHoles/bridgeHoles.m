function [y, spread] = bridgeHoles(x)
% Fill the inner runs of NaN in a record with straight lines; runs at the ends stay.
  y = x;
  hole = isnan(x);
  known = find(~hole);
  if numel(known) < 2
    spread = 0;
    return
  end
  hole([1:known(1) - 1, known(end) + 1:end]) = false;
  y(hole) = interp1(known, x(known), find(hole));
  inner = y(known(1):known(end));
  spread = sum(abs(diff(inner))) / (numel(inner) - 1);
end
