function [perLength, loops, reach] = routeCounts(A, maxHops)
% Count the routes of each length in a directed network.
A = double(A ~= 0);
n = size(A, 1);
routes = zeros(n, n, maxHops);
current = A;
routes(:, :, 1) = current;
for h = 2:maxHops
  current = current * A;
  routes(:, :, h) = current;
end
perLength = squeeze(sum(sum(routes, 1), 2));
loops = trace(sum(routes, 3));
reach = sum(any(routes, 3), 2);
end
