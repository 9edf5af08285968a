function [gains, power] = latticeGains(x, order)
% Gains of the lattice filter that whitens x, and the power of x.
  n = numel(x);
  r = arrayfun(@(lag) x(1:n - lag) * x(1 + lag:n)', 0:order) / n;
  r(1) = r(1) + 0.01;
  [~, ~, gains] = durbin(r);
  power = r(1);
end

function [a, err, k] = durbin(r)
  a = zeros(1, 0);
  k = zeros(1, numel(r) - 1);
  err = r(1);
  for m = 1:numel(k)
    k(m) = -(r(m + 1) + sum(a .* r(m:-1:2))) / err;
    a = [a + k(m) * fliplr(a), k(m)];
    err = err * (1 - k(m) ^ 2);
  end
end
