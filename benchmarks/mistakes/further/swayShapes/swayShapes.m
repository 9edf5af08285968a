function [freq, shapes] = swayShapes(springs, passes)
% The two slowest sway modes of a tower of unit floors, by subspace iteration.
  n = numel(springs);
  above = springs(2:n);
  K = diag(springs + [above; 0]) - diag(above, 1) - diag(above, -1);
  Q = [ones(n, 1), (1:n)'];
  for p = 1:passes
    [Q, ~] = qr(K \ Q, 0);
  end
  S = Q' * K * Q;
  [W, D] = eig((S + S') / 2);
  shapes = abs(Q * W);
  freq = sqrt(diag(D)) / (2 * pi);
end
