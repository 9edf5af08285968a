function [volume, steepest] = flowVolume(rate, dt, opening, closing)
% Volume passed, from rates read at the middle of each interval and at both ends.
% The rates at the ends are extrapolated unless they are given.
  n = numel(rate);
  if nargin < 3
    opening = 1.5 * rate(1) - 0.5 * rate(2);
  end
  if nargin < 4
    closing = 1.5 * rate(n) - 0.5 * rate(n - 1);
  end
  t = [0, (1:n) - 0.5, n] * dt;
  q = [opening, rate, closing];
  volume = trapz(t, q);
  steepest = max(abs(diff(q) ./ diff(t)));
end
