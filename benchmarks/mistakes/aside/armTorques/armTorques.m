function tau = armTorques(q, qd, qdd, len, mass, g)
% Joint torques of a planar arm with a point mass at the tip of each link.
  if nargin < 6
    g = [0; -9.81];
  end
  n = numel(q);
  th = cumsum(q); w = cumsum(qd); wd = cumsum(qdd);
  r = [len .* cos(th), len .* sin(th)]';
  a = -g;
  F = zeros(2, n);
  for j = 1:n
    a = a + wd(j) * [-r(2, j); r(1, j)] - w(j) ^ 2 * r(:, j);
    F(:, j) = mass(j) * a;
  end
  tau = zeros(n, 1);
  f = [0; 0]; moment = 0;
  for j = n:-1:1
    f = f + F(:, j);
    moment = moment + r(1, j) * f(2) - r(2, j) * f(1);
    tau(j) = moment;
  end
end
