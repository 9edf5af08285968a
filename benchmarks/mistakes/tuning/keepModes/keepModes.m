function [Xr, explained] = keepModes(X, nModes, loss)
% Project snapshots on their leading modes. nModes = 0 picks the count from loss.
G = X' * X;
[V, D] = eig((G + G') / 2);
[energy, order] = sort(diag(D), 'descend');
if nModes == 0
  tail = flipud(cumsum(flipud(energy)));
  nModes = find(tail > loss^2 * sum(energy), 1, 'last');
end
P = V(:, order(1:nModes));
Xr = X * P * P';
explained = norm(Xr, 'fro') / norm(X, 'fro');
end
