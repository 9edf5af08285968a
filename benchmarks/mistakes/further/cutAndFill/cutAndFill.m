function [cut, fill] = cutAndFill(ground, design, step)
% Areas to dig out and to fill in between two profiles taken at equal steps.
  d = ground - design;
  cut = 0; fill = 0;
  for k = 1:numel(d) - 1
    if d(k) * d(k + 1) < 0
      t = d(k) / (d(k) - d(k + 1));
      pieces = step * [t * d(k), (1 - t) * d(k + 1)] / 2;
    else
      pieces = step * (d(k) + d(k + 1)) / 2;
    end
    cut = cut + sum(pieces(pieces > 0));
    fill = fill - sum(pieces(pieces < 0));
  end
end
